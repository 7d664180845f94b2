import type { Timeline, TimelineItem, TimelineRequest } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { marksOn } from "../../api/labels";
import { assertCount, USUAL_LIMITS } from "../../api/limits";
import { pageOf, reachOf } from "../../api/timeline-pages";
import { compareText } from "../../platform/strings";
import type { Analysis } from "../analysis/analyse";
import type { Sessions } from "../capture/sessions";
import { recentHistory, type HistoryServices } from "../digest/history";
import { filterSeenBy, passesTime, passesWho } from "../index/filters";
import { isBlank } from "../records/blanked";
import { isAtOrUnder } from "../store/listed-files";
import { parseTime } from "../text/parse-time";
import { eventItem, fixItem, noteItems, recordItem } from "./timeline-items";

type TimelineServices = HistoryServices & { sessions: Sessions; now: () => Date };
type UnmarkedItem = TimelineItem & { entry?: Entry };

/** For showing. Marking a note looks at its code, which counting has no need of. */
export async function timelineOf(request: TimelineRequest, services: TimelineServices): Promise<Timeline> {
  const page = await timelinePageOf(request, services);
  const notes = await services.entryStatus.marked(page.items.flatMap(({ entry }) => entry ?? []));
  const marks = new Map(notes.map((entry) => [entry.id, marksOn(entry)]));
  const items = page.items.map(({ entry, ...item }) => ({ ...item, ...(entry && marks.get(entry.id)) }));
  return { ...page, items, more: page.earlier !== undefined };
}

/** Events, fixes and dated notes, in order. */
export async function timelinePageOf(
  request: TimelineRequest,
  services: TimelineServices,
): Promise<{ items: UnmarkedItem[]; earlier?: string }> {
  const { limit: size = USUAL_LIMITS.timeline } = request;
  assertCount("limit", size);
  const { limit, ...end } = reachOf(request.until, size);
  const { since: from = -Infinity, until: to = Infinity, ...whose } = filterSeenBy({ ...request, ...end }, services);
  const period = periodOf(request.period, services.now());
  const span = { since: Math.max(from, period.since), until: Math.min(to, period.until) };
  const file = request.file && services.layout.normalised(request.file);
  const { cache, fixes } = await recentHistory(services);
  const isWanted = ({ time, files, kind }: TimelineItem): boolean =>
    (request.kinds?.includes(kind) ?? true) &&
    passesTime(Date.parse(time), span) &&
    (!file || files.some((each) => isAtOrUnder(file, each)));

  const items: UnmarkedItem[] = (await noteItems(services, file, whose)).filter(isWanted);
  // Describing a fix means reading its day, so that stops once there are more than the limit.
  const possible =
    (request.kinds?.includes("fix") ?? true) ? fixes.filter((fix) => passesTime(fix.time, span) && passesWho(fix, whose)) : [];
  const listed: TimelineItem[] = [];
  for (const fix of possible.sort((one, other) => other.time - one.time)) {
    if (listed.length > limit && fix.time < Date.parse(listed[limit].time)) break;
    const item = fixItem(fix);
    if (isWanted(item)) listed.push(item);
  }
  for (const item of listed) items.push(item);
  // Newest first, and only as far back as the limit can reach.
  const records = cache.analyses
    .filter(({ path, start, end }) => cache.has(path) && end >= span.since && start <= span.until)
    .filter((analysis) => passesWho(analysis, whose) && mayHold(analysis, request.kinds))
    .sort((one, other) => other.end - one.end);
  for (const analysis of records) {
    if (items.length >= limit && items.filter(({ time }) => Date.parse(time) > analysis.end).length >= limit) break;
    const events = cache.read(analysis.path).events.filter((event) => !isBlank(event));
    for (const item of (events.length > 0 ? events.map((event) => eventItem(event, file)) : [recordItem(analysis)]).filter(isWanted))
      if (passesWho(item, whose)) items.push(item);
  }
  const isFix = ({ kind }: TimelineItem): number => Number(kind === "fix");
  items.sort(
    (one, other) =>
      compareText(one.time, other.time) ||
      compareText(one.path, other.path) ||
      one.startLine - other.startLine ||
      isFix(one) - isFix(other),
  );
  return pageOf(items, request.until, size);
}

/** A moment, such as `7d`, starts a period that runs to now. */
function periodOf(words: string | undefined, now: Date): { since: number; until: number } {
  if (!words) return { since: -Infinity, until: Infinity };
  const { since, until } = parseTime(words, now);
  return { since, until: until > since ? until : Infinity };
}

/** Spares reading the records of a year for the few that have a failure. */
function mayHold({ failures }: Analysis, kinds: TimelineRequest["kinds"]): boolean {
  return kinds?.some((kind) => (kind === "failure" ? failures > 0 : kind !== "fix" && kind !== "note")) ?? true;
}
