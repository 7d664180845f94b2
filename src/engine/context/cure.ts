import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { compareText } from "../../platform/strings";
import { readRecord } from "../analysis/raw-record";
import { isRecordFile } from "../analysis/record-files";
import type { HistoryServices } from "../digest/history";
import { provenAfter } from "../digest/look-up-fix";
import { isSameError } from "../fixes/error-signature";
import type { StoredFix } from "../fixes/stored-fix";
import { linesOverlap } from "../records/citations";
import { nameStampIn } from "../records/record-format";
import type { Layout } from "../store/layout";
import { lookAgain, type NoteFile } from "../store/scan";
import type { EntrySource } from "./entry-source";

/** A failure may have been met first in an earlier record, and another agent may have made the edit. No more than these are read. */
const NEIGHBOURS = { before: 24, after: 8 };

/** For each failure among these entries that a fix has cured, the lines of its changes and its proof. */
export async function curesAmong(entries: Entry[], source: EntrySource, services: HistoryServices): Promise<Map<string, Source[]>> {
  const passesLater = ({ path, position }: Entry): boolean =>
    source.entriesOf(path).some((each) => each.position > position && each.verdict === "passed");
  const failures = entries.filter((entry) => entry.verdict === "failed" && passesLater(entry));
  if (failures.length === 0) return new Map();
  const leads = failures.map(({ path, timestamp }) => ({ path, time: Date.parse(timestamp) }));
  const { fixes } = await provenAfter(leads, services, recordsAround(failures, source, services.layout));
  return new Map(
    failures.flatMap((failure) => {
      const sources = fixOf(failure, fixes, services.layout)?.sources;
      return sources ? [[failure.id, [...sources.changes, sources.proof]]] : [];
    }),
  );
}

/** Their own, and those that began just before and after, as the names tell. */
function recordsAround(failures: Entry[], source: EntrySource, layout: Layout): Map<string, NoteFile> {
  const inOrder = source.paths
    .map((path) => ({ path, began: nameStampIn(path) ?? "" }))
    .filter(({ path, began }) => began && isRecordFile(path))
    .sort((one, other) => compareText(one.began, other.began))
    .map(({ path }) => path);
  const paths = failures.flatMap(({ path }) => {
    const at = inOrder.indexOf(path);
    return at < 0 ? [path] : inOrder.slice(Math.max(at - NEIGHBOURS.before, 0), at + NEIGHBOURS.after + 1);
  });
  return new Map(paths.flatMap((path) => lookAgain(layout, path) ?? []).map((file) => [file.path, file]));
}

/** A fix cites one run, and the same error may have been met again on the way to its proof. */
function fixOf(failure: Entry, fixes: StoredFix[], layout: Layout): StoredFix | undefined {
  const { path, startLine } = failure;
  const own = fixes.filter(({ sources }) => sources.failure.path === path && sources.failure.startLine <= startLine);
  const citing = own.find(({ sources }) => linesOverlap(sources.failure, failure));
  if (citing || own.length === 0) return citing;
  const { events } = readRecord(layout, path);
  const run = events.find(({ source }) => linesOverlap(source, failure));
  if (run?.type !== "exec") return undefined;
  return own.find(
    ({ fix, output }) => run.command.startsWith(fix.command) && run.time <= Date.parse(fix.time) && isSameError(output, run.output),
  );
}
