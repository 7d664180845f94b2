/* eslint-disable no-control-regex -- control characters are the subject */

/** How a watcher says that it has finished a cycle, or will stay. */
export const WATCHING = /(?:watching|waiting) for (?:file )?changes|in watch mode|watch usage|webpack is watching/i;
/** Ctrl+C, a closed pipe and a polite kill; then Ctrl+C on Windows, signed and not. */
export const INTERRUPTED = new Set([130, 141, 143, -1073741510, 3221225786]);
/** What `cutMark` and agents' hosts put where they took out the middle of a long text. A host cuts through lines to do so. */
export const CUT_MARK = /^\.\.\. \[\d+ \w+ truncated\] \.\.\.$|^\[(?:\.\.\.|…) .* (?:\.\.\.|…)\]$/;

export function cutMark(what: string): string {
  return `[… ${what} left out …]`;
}

// Node's stripVTControlCharacters leaves the text of OSC sequences that hold a space, as those of shell integration do.
const SEQUENCE =
  /(?:\x1b\[|\x9b)([0-?]*)[ -/]*([@-~]|$)|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)?|\x1b[ -/]*[0-~]?|[\x00-\x08\x0a-\x1f\x7f-\x9f]/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;
/** Rewriting costs a line's length, so only this much of its end can be rewritten. A real terminal would have wrapped by then. */
const WIDEST = 2000;
const TALLEST = 200;
/** Or a few bytes of cursor movement would grow into a great many spaces. */
const WIDEST_GAP = 40;

/** What a terminal would show, with its scrollback. Clearing the screen loses nothing, so an error that was shown stays. */
export function plainOutput(raw: string): string {
  if (!CONTROL.test(raw)) return raw;
  const lines = [""];
  let row = 0;
  let column = 0;
  let wrapped = "";
  // A wrapped line, and all above it, is out of the cursor's reach.
  let top = 0;

  const write = (text: string): void => {
    const line = lines[row];
    column = Math.min(column, line.length + WIDEST_GAP);
    lines[row] = column === line.length ? line + text : line.slice(0, column).padEnd(column) + text + line.slice(column + text.length);
    column += text.length;
    if (lines[row].length <= WIDEST) return;
    wrapped += lines[row];
    lines[row] = "";
    column = 0;
  };
  const moveTo = (target: number): void => {
    if (wrapped) lines[row] = wrapped + lines[row];
    wrapped = "";
    if (lines[row].length > WIDEST) top = row + 1;
    row = Math.max(target, top);
    lines[row] ??= "";
  };
  const obey = (code: string, parameters: string): void => {
    const count = Math.min(Number.parseInt(parameters) || 0, TALLEST);
    if (code === "G") column = Math.max(count - 1, 0);
    else if (code === "C") column += count || 1;
    else if (code === "D") column = Math.max(column - (count || 1), 0);
    else if (code === "K")
      lines[row] = count === 0 ? lines[row].slice(0, column) : count === 1 ? lines[row].slice(column).padStart(lines[row].length) : "";
    else if (code === "A" || code === "F") moveTo(Math.max(row - (count || 1), lines.length - TALLEST, 0));
    else if (code === "B" || code === "E") moveTo(Math.min(row + (count || 1), lines.length));
    else if (code === "J" && count === 0) lines.splice(row, Infinity, lines[row].slice(0, column));
    // Where the screen starts is not known, so a jump starts a new line.
    else if (code === "H" && (row < lines.length - 1 || lines[row] !== "")) moveTo(lines.length);
    if ("EFH".includes(code)) column = 0;
  };

  let at = 0;
  for (const { 0: sequence, 1: parameters, 2: code, index } of raw.matchAll(SEQUENCE)) {
    if (index > at) write(raw.slice(at, index));
    at = index + sequence.length;
    if (code) obey(code, parameters);
    else if (sequence === "\b") column = Math.max(column - 1, 0);
    else if (sequence === "\r" || sequence === "\n") column = 0;
    if (sequence === "\n") moveTo(row + 1);
  }
  if (at < raw.length) write(raw.slice(at));
  lines[row] = wrapped + lines[row];
  return lines.map((line) => line.trimEnd()).join("\n");
}
