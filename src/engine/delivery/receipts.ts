import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import type { GivenItem, Reader, Receipt } from "../../api/delivery";
import { splitPlace } from "../../api/place";
import { decodeText, splitLines } from "../../platform/decode-text";
import { shortHash } from "../../platform/hashes";
import { OWNER_FILE } from "../../platform/owner-only";
import { writeWhole } from "../../platform/whole-file";
import type { Layout } from "../store/layout";

const FILE = "given.jsonl";
/** Some hundreds of sessions. Past it, the older half goes. */
const LARGEST_LOG = 1024 * 1024;
/** An event's heading, with its time, and the start of what it says. */
const CHECKED_LINES = 4;

/** Oldest first. */
export function readReceipts(layout: Layout, session?: string): Receipt[] {
  const file = layout.localFile(FILE);
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  const mark = session === undefined ? "{" : `"session":${JSON.stringify(session)}`;
  return lines.filter((line) => line.includes(mark)).flatMap((line) => parseReceipt(line) ?? []);
}

/** What this reader has been given since it last lost its context. */
export function receiptsOf(layout: Layout, { session, subagent }: Reader): Receipt[] {
  const own = session === undefined ? [] : readReceipts(layout, session).filter((receipt) => receipt.subagent === subagent);
  return own.slice(
    Math.max(
      0,
      own.findLastIndex(({ hasLostContext }) => hasLostContext),
    ),
  );
}

/** Only under the capture lock. */
export function addReceipt(layout: Layout, receipt: Receipt): void {
  const file = layout.localFile(FILE);
  const items = receipt.items.map((item) => ({ ...item, check: givenSourceOf(item, layout)?.check }));
  // The leading break ends any line that a killed writer left unfinished.
  appendFileSync(file, `\n${JSON.stringify({ ...receipt, items })}`, OWNER_FILE);
  if (statSync(file).size <= LARGEST_LOG) return;
  const text = readFileSync(file, "utf8");
  writeWhole(file, text.slice(text.lastIndexOf("\n", text.length / 2)), { durable: false });
}

/** Where an item's source is, and a check of what stands there now. Nothing if it has none, or its record is gone. */
export function givenSourceOf({ source }: GivenItem, layout: Layout): { path: string; line: number; check: string } | undefined {
  const { file: portable, startLine: line } = splitPlace(source ?? "");
  if (!portable || line === undefined) return undefined;
  const path = layout.fromPortable(portable);
  const file = layout.fileOf(path);
  if (!layout.contains(file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  const lines = splitLines(decodeText(readFileSync(file))).slice(line - 1, line - 1 + CHECKED_LINES);
  return { path, line, check: shortHash(lines.join("\n").trimEnd(), 4) };
}

/** By id. */
export function timesGiven(layout: Layout): Map<string, number> {
  const times = new Map<string, number>();
  for (const { id } of readReceipts(layout).flatMap(({ items }) => items)) times.set(id, (times.get(id) ?? 0) + 1);
  return times;
}

function parseReceipt(line: string): Receipt | undefined {
  try {
    const receipt = JSON.parse(line) as Receipt;
    return typeof receipt.time === "string" && receipt.items.every(({ id }) => typeof id === "string") ? receipt : undefined;
  } catch {
    return undefined;
  }
}
