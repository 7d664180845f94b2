import { mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { workspace } from "../support/workspace";

export const ACQUIRE = `  async acquire(timeoutMs = 5000) {
    const deadline = Date.now() + timeoutMs;
    while (this.idle.length === 0) {
      if (Date.now() > deadline) throw new Error("pool timeout");
      await this.nextRelease();
    }
    return this.idle.pop();
  }
`;

/** `acquire` is on lines 6 to 13. */
export const POOL = `import { connect } from "./driver";

export class Pool {
  idle = [];

${ACQUIRE}
  release(connection) {
    connection.reset();
    this.idle.push(connection);
    this.waiters.shift()?.();
  }

  async fill(size) {
    for (let made = 0; made < size; made++) this.idle.push(await connect());
  }
}
`;

export const NEW_ACQUIRE = `  async acquire(signal) {
    const ticket = this.semaphore.take(signal);
    return ticket.then((slot) => slot.connection);
  }
`;

export const OTHER = `export function total(cart) {
  return cart.lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
}
`;

/** A started workspace with src/pool.ts. */
export async function project(files = {}, options = {}) {
  const place = workspace({ "memory/MEMORY.md": "", "src/pool.ts": POOL, "src/cart.ts": OTHER, ...files });
  const memory = await place.open(options);
  return {
    ...place,
    memory,
    move(from, to) {
      mkdirSync(dirname(place.file(to)), { recursive: true });
      renameSync(place.file(from), place.file(to));
    },
    anchor: (more = {}) => memory.remember({ text: "Waiters starve under load.", anchor: { file: "src/pool.ts", symbol: "Pool.acquire", startLine: 6, endLine: 13, ...more } }),
    reasons: async () => (await memory.staleNotes()).map(({ staleReason }) => staleReason),
    linesOn: async (file = "src/pool.ts", text = undefined) => (await memory.notesOn({ file, text })).map(({ lines }) => (lines ? `${lines.startLine}-${lines.endLine}` : "file")),
  };
}
