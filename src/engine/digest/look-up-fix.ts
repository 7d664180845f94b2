import type { FixLeads, FixResult } from "../../api/archive";
import { formatBytes, LIMITS } from "../../api/limits";
import { MemoryError } from "../../platform/errors";
import { distinct } from "../../platform/grouping";
import { scanRecords } from "../analysis/record-files";
import type { Sessions } from "../capture/sessions";
import { leadsFor } from "../fixes/error-index";
import { asRecorded, matchErrors } from "../fixes/error-signature";
import { windowOf } from "../fixes/fix-days";
import { cureKeyOf } from "../fixes/same-fix";
import { idInUse, type Proven } from "../fixes/stored-fix";
import { passesIsolation, sessionSeenBy } from "../store/isolation";
import type { NoteFile } from "../store/scan";
import { openRecords, type HistoryServices } from "./history";

const MOST_FIXES = 5;

/** Current with the records, whether or not the archivist has run. The notes must be current. */
export async function lookUpFix(
  error: string,
  services: HistoryServices & { sessions: Sessions },
  callerSession?: string,
  given?: FixLeads,
): Promise<FixResult> {
  if (Buffer.byteLength(error) > LIMITS.eventBytes)
    throw new MemoryError("limit", `The error text is over the limit of ${formatBytes(LIMITS.eventBytes)}.`);
  if (error.trim() === "") throw new MemoryError("usage", "Give the text of the error.");
  const files = given ? new Map(given.records.map((file) => [file.path, file])) : scanRecords(services.layout, services.sources);
  const { fixes, flaky } = await provenAfter(given?.leads ?? (await leadsFor(error, { ...services, files })), services, files);
  const text = asRecorded(error, services.redact);
  const only = sessionSeenBy(callerSession, services);
  const matching = <Item extends { output: string; session: string }>(items: Item[]): Item[] =>
    matchErrors(text, items.filter((item) => passesIsolation(only, item)).reverse()).map(({ item }) => item);
  return {
    fixes: distinct(
      matching(fixes).map(({ fix }) => fix),
      cureKeyOf,
    ).slice(0, MOST_FIXES),
    flaky: matching(flaky)
      .slice(0, MOST_FIXES)
      .map(({ command, error, time, source, proof }) => ({ command, error, time, source, proof })),
  };
}

/** The fixes that hold for these failures, or with no leads for any, oldest first. Only the days that can have proved one are read. */
export async function provenAfter(
  leads: FixLeads["leads"] | undefined,
  services: HistoryServices,
  files: Map<string, NoteFile>,
): Promise<Proven> {
  const found: Proven = { fixes: [], flaky: [] };
  if (leads?.length === 0) return found;
  // A day that can prove a fix has the failure in its window, so none of its records is further off than a window is long.
  const reach = windowOf(0)[1] - windowOf(0)[0];
  const isNear =
    leads &&
    (({ start, end }: { start: number; end: number }): boolean => leads.some(({ time }) => start < time + reach && end > time - reach));
  const { fixDays, isInUse, fixHolds } = await openRecords(services, files, isNear);
  const paths = new Set(leads?.map(({ path }) => path));
  const isLead = (path: string): boolean => !leads || paths.has(path);
  const follows = (day: number): boolean => leads?.some(({ time }) => time >= windowOf(day)[0] && time < windowOf(day)[1]) ?? true;
  for (const day of fixDays.numbers.filter(follows).flatMap((number) => fixDays.dayOf(number) ?? [])) {
    if (!day.spans.some(({ paths }) => paths.some(isLead))) continue;
    const { fixes, flaky } = await fixDays.pacedProvenOn(day);
    for (const stored of fixes.filter(({ sources }) => isLead(sources.failure.path))) {
      const id = idInUse([stored.fix.id, ...stored.otherIds], isInUse);
      if (fixHolds(id, stored)) found.fixes.push({ ...stored, fix: { ...stored.fix, id } });
    }
    found.flaky.push(...flaky.filter(({ sources }) => isLead(sources[0].path)));
  }
  return found;
}
