import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { diffChars } from "diff";
import { readJson, writeJson } from "../../platform/json-file";
import { setupReceiptsDir } from "../../platform/user-paths";

/**
 * What removing our part cannot know: that a file, a folder or an empty `"hooks": {}` was there before us.
 * It holds no copy of the file, which may have other servers' keys in it.
 */
export interface SetupReceipt {
  /** Of the text that removing our part leaves, if nobody edits the file meanwhile. */
  hash?: string;
  /** From that text to the original: characters to keep, to drop (below zero), or to put back. */
  steps?: (number | string)[];
  emptyFolder?: string;
}

export function wayBack(stripped: string, original: string): SetupReceipt {
  const steps = diffChars(stripped, original).map(({ added, removed, value }) => (added ? value : removed ? -value.length : value.length));
  return { hash: hash("sha256", stripped), steps };
}

/** The original text, unless the file has been edited since. */
export function restored(stripped: string, receipt: SetupReceipt): string | undefined {
  if (receipt.hash !== hash("sha256", stripped)) return undefined;
  let at = 0;
  return receipt.steps
    ?.map((step) => (typeof step === "string" ? step : stripped.slice(at, (at += Math.abs(step))).slice(0, Math.max(step, 0))))
    .join("");
}

export function readReceipt(file: string): SetupReceipt {
  return readJson<SetupReceipt>(receiptOf(file)) ?? {};
}

export function writeReceipt(file: string, receipt: SetupReceipt): void {
  if (receipt.hash || receipt.emptyFolder) writeJson(receiptOf(file), receipt, { durable: true });
  else rmSync(receiptOf(file), { force: true });
}

function receiptOf(file: string): string {
  return join(setupReceiptsDir(), `${hash("sha256", file).slice(0, 32)}.json`);
}
