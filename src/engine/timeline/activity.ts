import type { TimelineItem } from "../../api/archive";
import { ACTIVITY_COUNTS, NO_ACTIVITY, type ActiveDay, type ActivityRequest } from "../../api/curation";
import { localDay } from "../../platform/local-time";
import type { ArchivistServices } from "../digest/archivist";
import { recentHistory } from "../digest/history";
import { filterSeenBy, passesWho } from "../index/filters";
import { timelinePageOf } from "./timeline";

/** What a record or an item of the timeline adds to its day. A session counts on the day that it is first seen. */
type Share = Partial<Omit<ActiveDay, "day">> & { time: number; session?: string };

const SHARES: Partial<Record<TimelineItem["kind"], Partial<Share>>> = {
  command: { commands: 1 },
  failure: { commands: 1, failures: 1 },
  fix: { fixes: 1 },
  note: { notes: 1 },
};

export async function activityOf(request: ActivityRequest, services: ArchivistServices): Promise<ActiveDay[]> {
  // Only the events tell which of them concern a file. Otherwise each record's totals spare reading it.
  const { items } = await timelinePageOf(
    { ...request, kinds: request.file ? undefined : ["fix", "note"], limit: Number.MAX_SAFE_INTEGER },
    services,
  );
  const shares = items.map(({ time, session, kind }): Share => ({ time: Date.parse(time), session, ...SHARES[kind] }));
  return byDay(request.file ? shares : [...shares, ...(await recordShares(request, services))]);
}

async function recordShares(request: ActivityRequest, services: ArchivistServices): Promise<Share[]> {
  const { cache } = await recentHistory(services);
  const whose = filterSeenBy(request, services);
  return cache.analyses
    .filter((record) => cache.has(record.path) && passesWho(record, whose))
    .map(({ start, session, commands, failures }) => ({ time: start, session, commands, failures }));
}

function byDay(shares: Share[]): ActiveDay[] {
  const days = new Map<string, ActiveDay>();
  const begun = new Set<string | undefined>([undefined]);
  for (const share of shares.sort((one, other) => one.time - other.time)) {
    const day = localDay(new Date(share.time));
    const sum = days.get(day) ?? { day, ...NO_ACTIVITY };
    days.set(day, sum);
    for (const kind of ACTIVITY_COUNTS) sum[kind] += share[kind] ?? 0;
    if (!begun.has(share.session)) sum.sessions++;
    begun.add(share.session);
  }
  return [...days.values()];
}
