import { strict } from "chrono-node/en";
import { SHORT_MONTHS } from "../../platform/calendar";
import { findNumericDate, withPlainSigns, type FoundDate } from "./numeric-dates";
import { inNamedZone } from "./zone-names";

const MONTH_NAME = new RegExp(String.raw`\b(?:${SHORT_MONTHS.join("|")})`, "i");
const SPELLED_CLOCK = /\d(?:[:.]\d+)+(?: ?[ap]\.?m\b\.?)?|\d ?(?:[ap]\.?m\b\.?|o'?clock)/i;

/** The first full date in a short text, in digits or with a month's name. It is in local time unless it names a zone. */
export function findDate(written: string): FoundDate | "ambiguous" | undefined {
  if (written.length > 300) return undefined;
  const text = withPlainSigns(written);
  if (!/(19|20)\d\d/.test(text)) return undefined;
  const found = findNumericDate(text);
  if (found) return found === "impossible" ? undefined : found;
  return MONTH_NAME.test(text) ? spelledDate(text) : undefined;
}

function spelledDate(text: string): FoundDate | undefined {
  // Git puts the year between the time and its zone.
  const found = strict
    .parse(text.replace(/(\d\d:\d\d:\d\d) (\d{4})(?= [+-]\d{4})/, "$2 $1"))
    .find(({ start }) => start.isCertain("year") && start.isCertain("month") && start.isCertain("day"));
  if (!found) return undefined;
  const [year, month, day, hour, minute, second, millisecond] = (
    ["year", "month", "day", "hour", "minute", "second", "millisecond"] as const
  ).map((unit) => found.start.get(unit) ?? 0);
  const place = { start: found.index, end: found.index + found.text.length };
  // The parser sees ten o'clock in `Feb 11, 2026 - 10 things`, and a zone in words such as `cat` and `GET`.
  const clock = found.start.isCertain("hour") && SPELLED_CLOCK.exec(found.text);
  if (!clock) return { date: new Date(year, month - 1, day), hasTime: false, ...place };
  const afterClock = found.text.slice(clock.index + clock[0].length);
  const local = new Date(year, month - 1, day, hour, minute, second, millisecond);
  return {
    date: /[+-]\d|UTC|GMT|^Z/i.test(afterClock) ? found.start.date() : inNamedZone(local, afterClock).date,
    hasTime: true,
    ...place,
  };
}
