import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type { Forgotten } from "../core/api";
import { splitLines } from "../core/decode-text";
import { MemoryError } from "../core/errors";
import { localTimestamp } from "../core/local-time";
import type { Catalog } from "../index/catalog";
import type { Standing } from "../index/standing";
import { readFrontMatter } from "../store/front-matter";
import type { Layout } from "../store/layout";
import type { Ledger } from "../store/ledger";

export interface ForgetOptions {
  catalog: Catalog;
  standing: Standing;
  ledger: Ledger;
  layout: Layout;
  now: Date;
}

/** A note that we wrote says so in its front matter, which travels with it in git. Anyone else's text is left alone, and the ledger remembers. */
export async function forget(id: string, undo: boolean, { catalog, standing, ledger, layout, now }: ForgetOptions): Promise<Forgotten> {
  // The entry may have been edited since, and so have another id or be gone.
  const earlier = undo && ledger.decisions().find((decision) => decision.action === "retract" && decision.id === id.trim().toLowerCase());
  if (earlier) {
    ledger.restore(earlier, now);
    return { id: earlier.id, path: earlier.path, forgotten: false };
  }
  const { entry } = catalog.require(id);
  const { lastingId, retracted } = catalog.records.get(entry.path) ?? {};
  const decision = standing.current().retractions.get(entry.id);
  const file = layout.fileOf(entry.path);
  layout.assertContains(file);
  if (undo) {
    if (decision) ledger.restore(decision, now);
    if (retracted && !(await markRetracted(file, undefined))) {
      throw new MemoryError("storage", `${entry.path} is not UTF-8, so take the "retracted" line out of its front matter yourself.`);
    }
  } else if (!decision && !retracted && !(lastingId === entry.id && (await markRetracted(file, now)))) {
    ledger.record(
      "retract",
      entry,
      catalog.entriesOf(entry.path).map((each) => each.entry),
      now,
    );
  }
  return { id: entry.id, path: entry.path, forgotten: !undo };
}

/** Changes one line and keeps every other byte. Declines a file that would not survive being rewritten as UTF-8. */
async function markRetracted(file: string, time: Date | undefined): Promise<boolean> {
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) return false;
  const text = bytes.toString();
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const { open, close } = readFrontMatter(splitLines(text.replace(/^\ufeff/, "")));
  if (close < 0) return false;
  const fields = lines.slice(open + 1, close).filter((line) => !/^retracted\s*:/i.test(line));
  const mark = time ? [`retracted: ${localTimestamp(time)}${/[\r\n]+$/.exec(lines[open])?.[0]}`] : [];
  await writeFileAtomic(file, [...lines.slice(0, open + 1), ...fields, ...mark, ...lines.slice(close)].join(""));
  return true;
}
