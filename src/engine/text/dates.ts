import { strict } from "chrono-node/en";
import { localDay, twoDigits } from "../core/local-time";

export interface FoundDate {
  date: Date;
  hasTime: boolean;
  start: number;
  end: number;
}

const TIME = String.raw`(?:(?:T|,? +|[_-])(?<hour>\d{1,2})[:-]?(?<minute>\d{2})(?:[:-]?(?<second>\d{2})(?<fraction>\.\d+)?)?(?!\d) ?(?<half>[ap]m\b)? ?(?<zone>Z\b|UTC|GMT|[+-]\d{2}:?\d{2}(?!\d))?)?`;
const YEAR = String.raw`(?<year>(?:19|20)\d{2})`;
const YEAR_FIRST = new RegExp(
  String.raw`(?<!\d)${YEAR} ?[-/._年년] ?(?<month>\d{1,2}) ?[-/._月월] ?(?<day>\d{1,2})(?!\d)(?: ?[日일])?${TIME}`,
  "i",
);
const COMPACT = new RegExp(String.raw`(?<![\da-z])${YEAR}(?<month>\d{2})(?<day>\d{2})(?![\da-su-z])${TIME}`, "i");
const YEAR_LAST = new RegExp(String.raw`(?<![\d.])(?<first>\d{1,2})(?<mark>[-/.])(?<next>\d{1,2})\k<mark>${YEAR}(?!\d)${TIME}`, "i");
const MONTH_NAME = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;

/** The first full date in a short text, in local time unless it names a zone. `01/02/2026` could be two days, so it is `ambiguous`. */
export function findDate(text: string): FoundDate | "ambiguous" | undefined {
  if (text.length > 300 || !/(19|20)\d\d/.test(text)) return undefined;
  const yearFirst = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (yearFirst?.groups) return assemble(yearFirst, Number(yearFirst.groups.month), Number(yearFirst.groups.day));
  const yearLast = YEAR_LAST.exec(text);
  if (yearLast?.groups) {
    const [first, next] = [Number(yearLast.groups.first), Number(yearLast.groups.next)];
    if (next > 12) return assemble(yearLast, first, next);
    // Nobody writes the month first with dots.
    return first > 12 || first === next || yearLast.groups.mark === "." ? assemble(yearLast, next, first) : "ambiguous";
  }
  return MONTH_NAME.test(text) ? spelledDate(text) : undefined;
}

function assemble(match: RegExpExecArray, month: number, day: number): FoundDate | undefined {
  const { year, hour, minute, second, fraction, half, zone } = match.groups as Partial<Record<string, string>>;
  const midnight = new Date(Number(year), month - 1, day);
  if (midnight.getMonth() !== month - 1 || midnight.getDate() !== day) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = zone?.replace(/^[a-z]+$/i, "Z") ?? "";
  const date = new Date(`${localDay(midnight)}T${twoDigits(hours)}:${minute}:${second ?? "00"}${fraction ?? ""}${offset}`);
  const hasTime = hour !== undefined && !Number.isNaN(date.getTime());
  return { date: hasTime ? date : midnight, hasTime, start: match.index, end: match.index + match[0].length };
}

function spelledDate(text: string): FoundDate | undefined {
  const found = strict.parse(text).find(({ start }) => start.isCertain("year") && start.isCertain("month") && start.isCertain("day"));
  if (!found) return undefined;
  const hasTime = found.start.isCertain("hour");
  const date = found.start.date();
  if (!hasTime) date.setHours(0, 0, 0, 0);
  return { date, hasTime, start: found.index, end: found.index + found.text.length };
}
