import { isWorded, joined, lineKeyOf } from "../text/code-line";

/** One version of a file, as it is compared. */
export class CodeLines {
  private readonly keys: string[];
  private whole?: string;
  /** The numbers of the lines with a word. */
  readonly worded: number[];

  constructor(text = "") {
    // Git ends a line at a line feed only.
    this.keys = text
      .replace(/^\ufeff|\n$/g, "")
      .split("\n")
      .map(lineKeyOf);
    this.worded = this.keys.flatMap((key, at) => (isWorded(key) ? at + 1 : []));
  }

  get length(): number {
    return this.keys.length;
  }

  key(line: number): string {
    return this.keys[line - 1] ?? "";
  }

  /** The worded line at this place in `worded`, with the wordless ones that follow it. */
  stretchAt(place: number): string {
    return joined(this.keys.slice(this.worded[place] - 1, (this.worded[place + 1] ?? Infinity) - 1));
  }

  holds(key: string): boolean {
    return (this.whole ??= joined(this.keys)).includes(key);
  }
}
