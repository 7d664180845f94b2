import { cutMark } from "../../../platform/terminal-output";

const HEAD = 16 * 1024;
const TAIL = 48 * 1024;
const GAP = `${cutMark("output")}\n`;

/** The start and the end of a stream. It only ever cuts between lines, so a secret is kept whole, for masking, or not at all. */
export class OutputBuffer {
  private head = "";
  private tail = "";
  private isCut = false;
  private unfinished = "";
  /** The rest of a line that was too long to keep is still to come. */
  private isSkipping = false;

  get hasLines(): boolean {
    return this.head !== "" || this.tail !== "";
  }

  get hasUnfinishedLine(): boolean {
    return this.unfinished !== "";
  }

  add(chunk: string): void {
    const start = this.isSkipping ? chunk.search(/[\r\n]/) : 0;
    if (start < 0) return;
    this.isSkipping = false;
    const text = chunk.slice(start);
    const end = afterLastLine(text);
    if (end > 0) this.addLines(this.unfinished + text.slice(0, end));
    this.unfinished = (end > 0 ? "" : this.unfinished) + text.slice(end);
    if (this.unfinished.length <= TAIL) return;
    this.unfinished = "";
    this.isSkipping = true;
    this.addLines(GAP);
  }

  /** Empties it, but for a line that is still being written. */
  takeLines(): string {
    this.trim();
    const lines = `${this.head}${this.isCut ? `\n${GAP}` : ""}${this.tail}`;
    [this.head, this.tail, this.isCut] = ["", "", false];
    return lines;
  }

  takeAll(): string {
    const all = this.takeLines() + this.unfinished;
    this.unfinished = "";
    return all;
  }

  private addLines(lines: string): void {
    const fitting = this.tail === "" && !this.isCut ? afterLastLine(lines.slice(0, HEAD - this.head.length)) : 0;
    this.head += lines.slice(0, fitting);
    this.tail += lines.slice(fitting);
    if (this.tail.length > 2 * TAIL) this.trim();
  }

  private trim(): void {
    if (this.tail.length <= TAIL) return;
    this.tail = this.tail.slice(-TAIL).replace(/^[^\r\n]*[\r\n]+/, "");
    this.isCut = true;
  }
}

function afterLastLine(text: string): number {
  return Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
}
