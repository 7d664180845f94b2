import type { SessionSummary } from "../../api/curation";
import { clockLabel, dayLabel } from "../parts/labels";
import { dateOf, type Period } from "./bars";

const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function periodLabel({ first, last }: Period): string {
  return DAYS.formatRange(dateOf(first), dateOf(last));
}

/** A session's id means nothing to a reader, so one with no topic goes by its day and time. */
export function sessionTitle({ topic, start }: Pick<SessionSummary, "topic" | "start">): string {
  return topic || `Session of ${dayLabel(start)} ${clockLabel(start)}`;
}

/** A session that ran over several days says on which it began and ended. */
export function hoursLabel({ start, end, open }: Pick<SessionSummary, "start" | "end" | "open">): string {
  const label = (time: string): string => (dayLabel(start) === dayLabel(end) ? clockLabel(time) : `${dayLabel(time)} ${clockLabel(time)}`);
  return [...new Set([label(start), open ? "now" : label(end)])].join("–");
}
