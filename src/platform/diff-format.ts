// A file's diff as events and records hold it: hunks with no file header, whose line numbers an agent may not have given.
import { splitBefore } from "./grouping";
import { clip } from "./strings";

const UNNUMBERED = "@@ @@";
const MARKS = /^@@[^@\n]*@@/;
/** The last line of a diff that was cut. */
const OMISSION = /^@@ (\d+) more lines @@$/m;
/** A file's header is a pair of lines. Alone, `--- note` is a removed SQL comment. */
const FILE_HEADER = /^--- .*\n\+\+\+ .*/gm;
const LONGEST_LINE = 161;

/** The lines have their signs. */
export function hunkText(lines: string[], at?: { oldStart: number; newStart: number }): string {
  return [at ? `@@ -${at.oldStart} +${at.newStart} @@` : UNNUMBERED, ...lines].join("\n");
}

/** For a file that changed too much to find the shortest diff. */
export function rewrittenAs(text: string): string {
  return `@@ rewritten @@\n${text.trimEnd().replace(/^/gm, "+")}`;
}

export function withHeader(diff: string): string {
  return diff === "" || diff.startsWith("@@") ? diff : hunkText([diff]);
}

/** For a reader, to whom a first header with no numbers says nothing. */
export function withoutEmptyHeader(diff: string): string {
  return diff.startsWith(`${UNNUMBERED}\n`) ? diff.slice(UNNUMBERED.length + 1) : diff;
}

/** The name of a function that a header may quote stays. */
export function withoutLineNumbers(diff: string): string {
  return diff.replace(new RegExp(MARKS, "gm"), "");
}

/** Without the unchanged lines, and the line that a header may quote as its function's first. */
export function onlyChanges(diff: string): string {
  const lines = diff.split("\n").filter((line) => /^[-+@]/.test(line));
  return lines.map((line) => (line[0] === "@" ? (MARKS.exec(line)?.[0] ?? UNNUMBERED) : line)).join("\n");
}

export function isHeader(line: string): boolean {
  return line.startsWith("@@") && !isOmission(line);
}

/** It is a line of the file after its sign, whether changed or not. */
export function isFileLine(line: string): boolean {
  return /^[-+ ]/.test(line);
}

/** Every hunk says where it is. Where one does not, an agent may be quoting part of a line. */
export function isNumbered(diff: string): boolean {
  const headers = diff.split("\n").filter(isHeader);
  return headers.length > 0 && headers.every((header) => /^@@ -\d/.test(header));
}

/** A note of what was left out stays with the last. */
export function hunksOf(diff: string): string[] {
  return splitBefore(diff.split("\n"), isHeader).map((lines) => lines.join("\n"));
}

/** The added and removed lines in order, with their signs. */
export function signedLines(diff: string): string[] {
  return diff
    .replace(FILE_HEADER, "")
    .split("\n")
    .filter((line) => /^[-+]/.test(line));
}

export function changedLines(diff: string, sign: "+" | "-"): string[] {
  return signedLines(diff).flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
}

export function omission(lines: number): string[] {
  return lines > 0 ? [`@@ ${lines} more lines @@`] : [];
}

export function isOmission(line: string): boolean {
  return OMISSION.test(line);
}

export function omittedFrom(diff: string): number {
  return Number(OMISSION.exec(diff)?.[1] ?? 0);
}

export function cutLine(line: string): string {
  return clip(line, LONGEST_LINE);
}

/** A line that was cut may end within a word. */
export function withoutCutWord(line: string): string {
  return line.endsWith("…") ? line.replace(/[\p{L}\p{N}_]*…$/u, "") : line;
}
