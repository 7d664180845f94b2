const CELLS = 96;

/** A MinHash of the text's character triples, one byte a cell. It is stored in ledgers, so it must never change. */
export function sketch(text: string): string {
  const plain = ` ${text.toLowerCase().replace(/\s+/g, " ").trim()} `;
  const least = new Uint32Array(CELLS).fill(0xffffffff);
  for (let at = 0; at + 2 < plain.length; at++) {
    const triple = mix(mix(mix(plain.charCodeAt(at)) + plain.charCodeAt(at + 1)) + plain.charCodeAt(at + 2));
    for (let cell = 0; cell < CELLS; cell++) least[cell] = Math.min(least[cell], mix(triple + Math.imul(cell, 0x9e3779b9)));
  }
  return Buffer.from(Uint8Array.from(least)).toString("base64");
}

/** Estimates the share of triples that two texts have in common. */
export function similarity(one: string, other: string): number {
  const cells = Buffer.from(other, "base64");
  return Buffer.from(one, "base64").filter((cell, at) => cell === cells[at]).length / CELLS;
}

function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
