import type { SessionSummary } from "../../api/curation";
import { minuteOf } from "../../api/labels";
import { dayLabel } from "../parts/labels";
import { dateOf, type DayRange } from "./bars";

const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function periodLabel({ first, last }: DayRange): string {
  return DAYS.formatRange(dateOf(first), dateOf(last));
}

/** A session that ran over several days says on which it began and ended. */
export function hoursLabel({ start, end, open }: Pick<SessionSummary, "start" | "end" | "open">): string {
  const label = (time: string): string => (dayLabel(start) === dayLabel(end) ? minuteOf(time) : `${dayLabel(time)} ${minuteOf(time)}`);
  return [...new Set([label(start), open ? "now" : label(end)])].join("–");
}
