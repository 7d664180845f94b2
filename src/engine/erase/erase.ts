import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { hasGeneratedFiles, isGenerated, runArchivist, withArchivistLock } from "../archivist/archivist";
import { blockHash, splitIntoBlocks } from "../archivist/documents/merge";
import { groupBy, overlaps } from "../archivist/point";
import { scanRecords } from "../archivist/record-shelf";
import { survey } from "../archivist/survey";
import { withCaptureLock } from "../capture/recorder";
import { decodeText, splitLines } from "../core/decode-text";
import { MemoryError } from "../core/errors";
import type { Erased, EraseRequest, Source } from "../core/recall-api";
import { VectorCache } from "../index/vector-cache";
import { VECTORS_FOLDER } from "../index/vectors";
import type { Parts } from "../parts";
import { parseTime } from "../search/filters";
import { readFrontMatter } from "../store/front-matter";
import type { Layout } from "../store/layout";
import { placeOf } from "../store/place";
import { oneLine } from "../text/markdown";
import { citedBy, linesOf, matchingLines, select, type Selection } from "./select";

const SHORTEST_MATCH = 3;

/** Deletes for good: from the records, from everything made from them, and from the index. */
export async function erase(request: EraseRequest, parts: Parts): Promise<Erased> {
  const { layout, catalog, upkeep, sources } = parts;
  const selection = await selectionOf(request, parts.now());
  const { text } = selection;
  await upkeep.sync();
  const selected = (): Source[] => select(selection, { layout, catalog, records: scanRecords(layout, sources) });
  const holding = (isWanted: (path: string) => boolean): Source[] =>
    text === undefined ? [] : [...catalog.records.values()].filter(({ path, unread }) => !unread && isWanted(path)).flatMap(({ path }) => matchingLines(path, linesOf(layout, path), text));
  const left = [...new Set(holding((path) => !isGenerated(layout, path) && placeOf(path).layer !== "raw").map(({ path }) => path))];
  const describe = (ranges: Source[]): Erased["items"] =>
    [...groupBy(ranges, ({ path }) => path)].flatMap(([path, own]) => {
      const lines = linesOf(layout, path);
      const isFence = (line: string): boolean => /^`{3,}\w*$/.test(line);
      return own.map((range) => ({ ...range, text: oneLine(parts.redact(lines.slice(range.startLine - 1, range.endLine).filter((line) => !isFence(line)).join("\n")), 160) }));
    });
  const planned = selected();
  const items = describe(planned.length > 0 ? planned : holding((path) => isGenerated(layout, path)));
  if (!request.confirmed || (items.length === 0 && !existsSync(layout.localFile()))) return { erased: request.confirmed ?? false, items, left };

  await withArchivistLock(layout, async () => {
    // Chosen again under the lock, since events may have arrived since.
    const derived = await withCaptureLock(layout, () => {
      const ranges = selected();
      const statements = derivedFrom(ranges, parts);
      eraseDecisions(ranges, text, parts);
      for (const [path, own] of groupBy(ranges, (range) => range.path)) deleteLines(layout, path, own);
      return statements;
    });
    await eraseAnalyses(selection, parts);
    if (hasGeneratedFiles(layout)) await runArchivist(parts);
    await upkeep.sync();
    eraseFromEditedFiles((path, block) => derived.has(`${path} ${blockHash(block)}`) || (text !== undefined && block.replaceAll("\\", "").toLowerCase().includes(text.replaceAll("\\", ""))), parts);
  });
  await eraseFromStorage(parts);
  return { erased: true, items, left };
}

async function selectionOf({ id, matching, since }: EraseRequest, now: Date): Promise<Selection> {
  if ([id, matching, since].filter((each) => each !== undefined).length !== 1) throw new MemoryError("usage", "Say what to erase in one way: an id, a text to match, or a time to erase since.");
  if (matching !== undefined && Buffer.byteLength(matching.trim()) < SHORTEST_MATCH) throw new MemoryError("usage", `The text to match must have at least ${SHORTEST_MATCH} characters.`);
  const text = matching === undefined ? undefined : splitLines(matching.trim().toLowerCase()).join("\n");
  // Records keep their times to the second.
  return { id, text, since: since === undefined ? undefined : Math.floor((await parseTime(since, now)).since / 1000) * 1000 };
}

/** The statements that cite these lines, taken before the lines move. */
function derivedFrom(ranges: Source[], { layout, catalog }: Parts): Set<string> {
  const generated = [...catalog.records.values()].filter(({ path, unread }) => !unread && isGenerated(layout, path));
  const cites = (path: string, block: string): boolean => citedBy(layout, path, block).some((source) => ranges.some((range) => overlaps(range, source)));
  return new Set(generated.flatMap(({ path }) => splitIntoBlocks(linesOf(layout, path).join("\n")).blocks.filter((block) => cites(path, block)).map((block) => `${path} ${blockHash(block)}`)));
}

function eraseDecisions(ranges: Source[], text: string | undefined, { layout, catalog, ledger }: Parts): void {
  const paths = [...new Set(ranges.map(({ path }) => path))];
  const erased = new Set(paths.flatMap((path) => catalog.entriesOf(path)).filter(({ entry }) => ranges.some((range) => overlaps(range, entry))).map(({ entry }) => entry.id));
  const isDerived = (path: string, statement: string): boolean => citedBy(layout, path, statement).some((source) => ranges.some((range) => overlaps(range, source)));
  const stillThere = (path: string): boolean => catalog.records.has(path) && !isGenerated(layout, path) && !paths.includes(path);
  ledger.erase(({ id, path, text: held }) => erased.has(id) || isDerived(path, held) || (text !== undefined && held.toLowerCase().includes(text) && !stillThere(path)));
}

/** A file with nothing left but its front matter and headings goes too. */
function deleteLines(layout: Layout, path: string, ranges: Source[]): void {
  const file = layout.fileOf(path);
  const lines = decodeText(readFileSync(file)).split(/(?<=\n|\r(?!\n))/);
  const gone = new Uint8Array(lines.length + 1);
  for (const { startLine, endLine } of ranges) {
    const betweenBlanks = !lines[startLine - 2]?.trim() && !lines[endLine]?.trim();
    gone.fill(1, Math.max(0, startLine - (betweenBlanks ? 2 : 1)), endLine);
  }
  const kept = lines.filter((_, at) => !gone[at]);
  const body = kept.slice(readFrontMatter(kept.map((line) => line.trimEnd())).close + 1);
  const isEmpty = body.every((line) => line.trim() === "" || (placeOf(path).layer === "raw" && /^#+ /.test(line)));
  if (isEmpty && !/(^|\/)memory\.md$/i.test(path)) rmSync(file);
  else writeFileAtomic.sync(file, kept.join(""));
}

/** Also what is kept of records that retention has removed. */
async function eraseAnalyses({ text, since = Infinity }: Selection, parts: Parts): Promise<void> {
  const { shelf, book } = await survey(parts);
  for (const [path, { retired, analysis }] of shelf.shelved) {
    const holds = text !== undefined && JSON.stringify(analysis).toLowerCase().includes(JSON.stringify(text).slice(1, -1));
    if (retired && (holds || analysis.end >= since)) shelf.discard(path);
  }
  shelf.save();
  book.save();
}

/** The archivist leaves a person's edits alone. An erasure does not. */
function eraseFromEditedFiles(isErased: (path: string, block: string) => boolean, { layout, catalog }: Parts): void {
  for (const { path, unread, lastingId } of catalog.records.values()) {
    if (unread || !isGenerated(layout, path)) continue;
    const text = linesOf(layout, path).join("\n");
    const { fields, blocks } = splitIntoBlocks(text);
    const erased = [...fields, ...blocks].filter((block) => isErased(path, block));
    if (erased.length === 0) continue;
    if (lastingId) rmSync(layout.fileOf(path));
    else writeFileAtomic.sync(layout.fileOf(path), erased.reduce((rest, block) => rest.replace(`${block}\n`, "").replace(block, ""), text));
  }
}

async function eraseFromStorage({ storage, catalog, upkeep, profile }: Parts): Promise<void> {
  await upkeep.sync();
  if (!existsSync(storage.dir)) return;
  // Other profiles' snapshots hold the text too. They rebuild themselves.
  const snapshots = profile.name === "default" ? ["profiles"] : readdirSync(storage.dir).filter((name) => !/^(\.gitignore|vectors|.*\.lock)$/.test(name));
  for (const name of snapshots) rmSync(storage.file(name), { recursive: true, force: true });
  await upkeep.saveNow();
  const { table } = catalog.collection;
  const living = table.living().map((slot) => table.columns.vectorKey[slot]);
  const names = existsSync(storage.file(VECTORS_FOLDER)) ? readdirSync(storage.file(VECTORS_FOLDER)) : [];
  let release = await storage.lock("vectors");
  for (let waits = 0; release === "busy" && waits < 20; waits++) release = await sleep(100).then(() => storage.lock("vectors"));
  // A long embedding run elsewhere is not waited for. It notices that the file was replaced, and carries on.
  for (const name of names.filter((each) => each.endsWith(".bin"))) {
    const cache = new VectorCache((suffix = "") => storage.file(VECTORS_FOLDER, name + suffix));
    cache.refresh();
    storage.attempt("vectors", () => cache.replace(living));
  }
  if (typeof release === "function") await release();
  if (storage.warnings.length > 0) throw new MemoryError("storage", `The records are erased, but the index may still hold the text. Delete ${storage.warnings[0].path}/.`);
}
