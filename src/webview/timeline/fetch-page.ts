import type { TimelineItem } from "../../api/archive";
import type { SessionRequest, SessionSummary } from "../../api/curation";
import { localDay } from "../../platform/local-time";
import { host } from "../host";
import { OVERVIEW, type TimelineView } from "../view";
import type { DayRange } from "./bars";
import { OVERVIEW_SIZE, overviewPage, type OverviewItem } from "./overview";

const EVENTS_A_PAGE = 100;

/** Newest first. It has either events or an overview. */
export interface TimelinePage {
  sessions: SessionSummary[];
  events?: TimelineItem[];
  overview?: OverviewItem[];
  requests?: SessionRequest[];
  /** The cursor of the next page. */
  older?: string;
}

export async function fetchPage(view: TimelineView & { folder: string }): Promise<TimelinePage> {
  const { folder, show, agent, file, session, periods, cursors } = view;
  const period = periods.at(-1);
  const filters = { folder, agent: agent || undefined, file: file || undefined, session: session || undefined };
  const request = { ...filters, since: period?.first, until: period?.last };
  const sessions = await host.sessions(show === OVERVIEW ? request : { folder });
  if (show !== OVERVIEW) {
    const kinds = show ? (show.split(",") as TimelineItem["kind"][]) : undefined;
    const { items, earlier } = await host.timeline({ ...request, kinds, until: cursors.at(-1) ?? request.until, limit: EVENTS_A_PAGE });
    return { sessions, events: items.toReversed(), older: earlier };
  }
  const notes = await host.timeline({ ...request, kinds: ["note"], limit: (cursors.length + 1) * OVERVIEW_SIZE + 1 });
  const page = overviewPage(view, { sessions, notes: notes.items });
  const requests = await host.requests({ folder, sessions: page.overview.flatMap(({ session }) => session?.id ?? []) });
  return { sessions, ...page, requests: period ? requests.filter((each) => isDuring(each, period)) : requests };
}

/** A session that is in the period may have requests outside it. */
function isDuring({ time, end }: SessionRequest, { first, last }: DayRange): boolean {
  return localDay(new Date(time)) <= last && localDay(new Date(end)) >= first;
}
