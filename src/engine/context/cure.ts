import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { readRecord } from "../analysis/raw-record";
import { scanRecords } from "../analysis/record-files";
import type { HistoryServices } from "../digest/history";
import { provenAfter } from "../digest/look-up-fix";
import { isSameError } from "../fixes/error-signature";
import type { StoredFix } from "../fixes/stored-fix";
import { linesOverlap } from "../records/citations";
import type { Layout } from "../store/layout";

/** For each failure among these entries that a fix has cured, the lines of its changes and its proof. */
export async function curesAmong(entries: Entry[], services: HistoryServices): Promise<Map<string, Source[]>> {
  const failures = entries.filter(({ verdict }) => verdict === "failed");
  if (failures.length === 0) return new Map();
  const leads = failures.map(({ path, timestamp }) => ({ path, time: Date.parse(timestamp) }));
  const { fixes } = await provenAfter(leads, services, scanRecords(services.layout, services.sources));
  return new Map(
    failures.flatMap((failure) => {
      const sources = fixOf(failure, fixes, services.layout)?.sources;
      return sources ? [[failure.id, [...sources.changes, sources.proof]]] : [];
    }),
  );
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
