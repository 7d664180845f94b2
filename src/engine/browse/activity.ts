import { recentSurvey } from "../archivist/survey";
import type { ActiveDay } from "../core/curation-api";
import { localDay } from "../core/local-time";
import type { Parts } from "../parts";
import { placeOf } from "../store/place";

export async function activityOf(parts: Parts): Promise<ActiveDay[]> {
  const { shelf, fixes } = await recentSurvey(parts);
  const days = new Map<string, ActiveDay>();
  const on = (time: number | string): ActiveDay => {
    const day = localDay(new Date(time));
    if (!days.has(day)) days.set(day, { day, sessions: 0, commands: 0, failures: 0, fixes: 0, notes: 0 });
    return days.get(day) as ActiveDay;
  };
  const begun = new Set<string>();
  for (const { start, session, commands, failures } of shelf.analyses.filter(({ path }) => shelf.has(path))) {
    const day = on(start);
    day.commands += commands;
    day.failures += failures;
    if (!begun.has(session)) day.sessions++;
    begun.add(session);
  }
  for (const { fix } of fixes) on(fix.time).fixes++;
  for (const { path, timestamp, undated, retracted, ids } of parts.catalog.records.values()) {
    if (ids.length > 0 && !undated && !retracted && placeOf(path).layer === "note" && !parts.layout.localFolderOf(path))
      on(timestamp).notes++;
  }
  return [...days.values()].sort((one, other) => one.day.localeCompare(other.day));
}
