/** A text without the matches of a pattern, for a rule to read, and the way back to positions in the whole. */
export class ReducedText {
  readonly text: string;
  private origins?: Uint32Array;

  constructor(
    private readonly whole: string,
    private readonly leftOut: RegExp,
  ) {
    this.text = whole.replace(leftOut, "");
  }

  /** Where a span that is not empty lies in the whole. */
  spanOf(start: number, end: number): [number, number] {
    this.origins ??= this.findOrigins();
    return [this.origins[start], this.origins[end - 1] + 1];
  }

  private findOrigins(): Uint32Array {
    const origins = new Uint32Array(this.text.length);
    let from = 0;
    let to = 0;
    for (const match of this.whole.matchAll(this.leftOut)) {
      while (from < match.index) origins[to++] = from++;
      from += match[0].length;
    }
    while (from < this.whole.length) origins[to++] = from++;
    return origins;
  }
}
