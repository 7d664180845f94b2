import { existsSync, rmSync } from "node:fs";
import type { Erased, EraseRequest, Source } from "../../api/archive";
import { commitPath } from "../../api/commits";
import type { Entry } from "../../api/entry";
import { SHOWN } from "../../api/limits";
import { MemoryError } from "../../platform/errors";
import { groupBy } from "../../platform/grouping";
import { withoutFences } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import { commitsIn } from "../../workspace/commits";
import { withCaptureLock } from "../capture/capture-lock";
import { runArchivist, withArchivistLock, type ArchivistServices } from "../digest/archivist";
import { hasGeneratedFiles } from "../digest/generated-files";
import { ERROR_INDEX } from "../fixes/error-index";
import type { Redactor } from "../redaction/redactor";
import { SharedNotes } from "../status/shared-notes";
import { TRANSIENT_FILES } from "../store/layout";
import type { Ledger } from "../store/ledger";
import { fileLinesOf } from "../store/memory-files";
import { documentOf } from "../store/path-facts";
import { assertChangeable } from "../store/project-places";
import { matcherFor, matchingLines } from "../text/escaped-match";
import { parseTime } from "../text/parse-time";
import { eraseEditedStatements, eraseLessons, eraseExpiredPoints, eraseSessions, lessonNotesFrom, statementsCiting } from "./erase-copies";
import { eraseDecisions, outlivesInLedger } from "./erase-decisions";
import { eraseFromIndexes, type IndexServices } from "./erase-index";
import { keepOutLines, keepOutPeriod, keepOutText } from "./keep-out";
import { LineSet } from "./line-set";
import { deleteLines } from "./lines";
import { generatedPaths, recordPaths, select, type Selection, type SelectServices } from "./select";

type EraseServices = ArchivistServices & IndexServices & { ledger: Ledger };

const SHORTEST_MATCH = 3;

/** Deletes for good: from the records, from everything made from them, and from the index. */
export async function erase(request: EraseRequest, services: EraseServices): Promise<Erased> {
  const { layout, indexSync } = services;
  await indexSync.sync();
  const selection = selectionOf(request, services);
  const selected = select(selection, services);
  const rewritten = await lessonNotesFrom(selected, services);
  const { items, left: files } = plan({ text: selection.text, selected, rewritten }, services);
  if (items.length === 0 && selection.text !== undefined && outlivesInLedger(selection.text, services))
    items.push({ path: layout.pathOf(layout.ledgerFile), startLine: 1, endLine: 1, text: "What a marked entry said earlier" });
  const left = [...files, ...(await commitsSaying(selection, services))];
  if (!request.confirmed || (items.length === 0 && !existsSync(layout.localFile())))
    return { erased: request.confirmed ?? false, items, left };

  await withArchivistLock(layout, async () => {
    const derived = await withCaptureLock(layout, () => {
      // Chosen again under the lock, since events may have arrived.
      const erased = new LineSet(select(selection, services));
      const statements = statementsCiting(erased, services);
      if (request.matching === undefined) keepOutLines(layout, erased);
      else keepOutText(layout, request.matching);
      if (selection.since !== undefined) keepOutPeriod(layout, selection.since, services.now());
      eraseLessons(erased, selection, layout);
      eraseDecisions(erased, selection, services);
      deleteLines(layout, erased);
      eraseSessions(selection, services);
      ERROR_INDEX.remove(layout);
      // Release 0.1.0 kept such hashes there.
      rmSync(layout.localFile(TRANSIENT_FILES.runs), { force: true });
      return statements;
    });
    await eraseExpiredPoints(selection, services);
    if (hasGeneratedFiles(services)) await runArchivist(services);
    await indexSync.sync();
    eraseEditedStatements(derived, selection, services);
    for (const path of generatedPaths(services)) if (rewritten.includes(path)) rmSync(layout.fileOf(path), { force: true });
  });
  await eraseFromIndexes(services);
  return { erased: true, items, left };
}

function selectionOf({ id, matching, since }: EraseRequest, { catalog, now }: Pick<EraseServices, "catalog" | "now">): Selection {
  if ([id, matching, since].filter((each) => each !== undefined).length !== 1)
    throw new MemoryError("usage", "Say what to erase in one way: an id, a text to match, or a time to erase since.");
  if (matching !== undefined && Buffer.byteLength(matching.trim()) < SHORTEST_MATCH)
    throw new MemoryError("usage", `The text to match must have at least ${SHORTEST_MATCH} characters.`);
  const entry = id === undefined ? undefined : catalog.require(id).entry;
  if (entry) assertChangeable(entry);
  const start = since === undefined ? undefined : parseTime(since, now()).since;
  // "Before March" has no start, and would take everything.
  if (start === 0 && !since?.includes("1970")) throw new MemoryError("usage", `"${since}" has no start to erase since.`);
  // Records keep their times to the second.
  return { entry, text: matching, since: start && Math.floor(start / 1000) * 1000 };
}

function plan(
  { text, selected, rewritten }: { text?: string; selected: Source[]; rewritten: string[] },
  services: SelectServices & { redact: Redactor },
): Pick<Erased, "items" | "left"> {
  const { layout, catalog, redact } = services;
  const holding = (paths: string[]): Source[] =>
    text === undefined ? [] : paths.flatMap((path) => matchingLines(path, fileLinesOf(layout, path), text));
  const generated = generatedPaths(services);
  const ours = new Set([...generated, ...recordPaths(services)]);
  const theirs = [...catalog.records.values()].filter(({ path, unread }) => !unread && !ours.has(path)).map(({ path }) => path);
  const items = [...groupBy(selected.length > 0 ? selected : holding(generated), ({ path }) => path)].flatMap(([path, ranges]) => {
    const lines = fileLinesOf(layout, path);
    const words = ({ startLine, endLine }: Source): string => withoutFences(lines.slice(startLine - 1, endLine).join("\n"));
    return ranges.map((range) => ({ ...range, text: oneLine(redact(words(range)), SHOWN.erased) }));
  });
  const sharedNotes = new SharedNotes(layout);
  const citesErased = ({ entry }: { entry: Entry }): boolean => sharedNotes.cites(entry, selected);
  const shared = theirs.filter(
    (path) =>
      rewritten.includes(path) || (["knowledge", "inbox"].includes(documentOf(path) ?? "") && catalog.entriesOf(path).some(citesErased)),
  );
  return { items, left: [...new Set([...holding(theirs).map(({ path }) => path), ...shared])] };
}

/** Git is asked, since the index no longer shows a text that was erased before. */
async function commitsSaying({ text }: Selection, { layout, settings, catalog }: EraseServices): Promise<string[]> {
  const known = catalog.commitSlots();
  if (!text || known.size === 0) return [];
  // If git fails, the erasure must still go on.
  const commits = await commitsIn(layout.workspace, settings["git.maxCommits"]).catch(() => []);
  const holds = matcherFor(text);
  return commits.flatMap(({ hash, message }) => (known.has(commitPath(hash)) && holds(message) ? commitPath(hash) : []));
}
