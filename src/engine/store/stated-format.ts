import { closeSync, lstatSync, openSync, readSync } from "node:fs";

const HEAD_BYTES = 64;

/** The number that one of our JSON files opens with, as `version` or `format`. 0 when it is missing, damaged or a link. */
export function statedFormat(file: string): number {
  let descriptor = -1;
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return 0;
    descriptor = openSync(file, "r");
    const head = Buffer.alloc(HEAD_BYTES);
    readSync(descriptor, head);
    return Number(/^\s*\{\s*"(?:version|format)"\s*:\s*(\d+)\s*[,}]/.exec(head.toString("latin1"))?.[1] ?? 0);
  } catch {
    return 0;
  } finally {
    if (descriptor >= 0) closeSync(descriptor);
  }
}
