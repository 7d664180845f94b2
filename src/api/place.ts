import { posix } from "node:path";
import { unescape } from "node:querystring";
import { MemoryError } from "../platform/errors";

/** Reads `PATH`, `PATH:12`, `PATH:12-20`, a compiler's `PATH:12:5` and a link's `PATH#L12-L20`. It gives only the lines that are written. */
export function splitPlace(place: string): { file: string; startLine?: number; endLine?: number } {
  const match = /^(.*?)(?::|#L)(\d+)(?:[-–,]L?(\d+)|:\d+(?:[-–][\d:]+)?)?:?$/s.exec(place);
  return match ? { file: match[1], startLine: Number(match[2]), endLine: match[3] ? Number(match[3]) : undefined } : { file: place };
}

export function assertRange(file: string, startLine: number, endLine: number): void {
  if (![startLine, endLine].every(Number.isInteger) || startLine < 1 || endLine < startLine)
    throw new MemoryError("usage", `Lines count from 1, the first before the last, as in ${file}:12-20.`);
}

/** Reads a Markdown link's target, where only a fragment such as `#L12-L20` names lines, and a colon is part of the name. */
export function splitLink(link: string): { target: string; fragment: string; startLine?: number; endLine?: number } {
  const [, target = "", fragment = "", start, end = start] = /^([^#]*)#?((?:L(\d+)(?:-L?(\d+))?)?.*)/s.exec(link) as (string | undefined)[];
  return { target, fragment, ...(start && { startLine: Number(start), endLine: Number(end) }) };
}

/** The file that such a target in the file `from` leads to. A leading `/` is the workspace, as in the editor's Markdown preview. */
export function linkedPath(from: string, target: string): string {
  const name = unescape(target.split("?")[0]).replaceAll("\\", "/");
  return name === "" ? from : posix.join(name.startsWith("/") ? "." : posix.dirname(from), name);
}
