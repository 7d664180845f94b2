import type { TimelineItem } from "../../api/archive";
import type { SessionSummary } from "../../api/curation";
import { compareText } from "../../platform/strings";
import type { TimelineView } from "../view";

export const OVERVIEW_SIZE = 25;

/** A session or a dated note, under the day of `time`. */
export interface OverviewItem {
  time: string;
  session?: SessionSummary;
  note?: TimelineItem;
}

/** Both are already filtered. */
interface Material {
  sessions: SessionSummary[];
  /** Oldest first. */
  notes: TimelineItem[];
}

/** Newest first. A session stands where it was last at work, so one that was taken up again today is under today. */
export function overviewPage(
  { periods, cursors }: TimelineView,
  { sessions, notes }: Material,
): { overview: OverviewItem[]; older?: string } {
  const period = periods.at(-1);
  const latest = period && new Date(`${period.last}T23:59:59`).toISOString();
  const all: OverviewItem[] = [
    ...sessions.map((session) => ({ time: latest && latest < session.end ? latest : session.end, session })),
    ...notes.toReversed().map((note) => ({ time: note.time, note })),
  ].sort((one, other) => compareText(other.time, one.time));
  const skip = cursors.length * OVERVIEW_SIZE;
  return { overview: all.slice(skip, skip + OVERVIEW_SIZE), older: all.at(skip + OVERVIEW_SIZE)?.time };
}
