const STAND_IN = "[written while recording was paused]";
/** The key of text that has no file yet, and may be saved under any name. */
export const UNTITLED = "";

/** Lines written during a pause. A later diff would otherwise show them as context, or when they are changed or removed. */
export class PausedLines {
  private readonly byPath = new Map<string, Set<string>>();

  add(path: string, before: string | undefined, after: string): void {
    const old = new Set(before?.split("\n").map((line) => line.trim()));
    const lines = this.byPath.get(path) ?? new Set();
    for (const line of after.split("\n").map((each) => each.trim())) if (!old.has(line) && /[\p{L}\p{N}]/u.test(line)) lines.add(line);
    if (lines.size > 0) this.byPath.set(path, lines);
  }

  move(from: string, to: string): void {
    const lines = this.byPath.get(from);
    if (lines) this.byPath.set(to, lines);
  }

  hide(path: string, text: string): string {
    const sets = [path, UNTITLED].flatMap((key) => this.byPath.get(key) ?? []);
    return sets.length === 0 ? text : text.replace(/[^\r\n]+/g, (line) => (sets.some((lines) => lines.has(line.trim())) ? STAND_IN : line));
  }
}
