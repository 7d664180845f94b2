import { MONTH, SHORT_WEEKDAYS } from "../../platform/calendar";
import { hourOfDay, localDay, twoDigits } from "../../platform/local-time";
import { inNamedZone } from "./zone-names";

export interface FoundDate {
  date: Date;
  hasTime: boolean;
  start: number;
  end: number;
}

type Groups = Partial<Record<string, string>>;

const BEFORE_TIME = String.raw`(?:T|,? +(?:(?:at|${SHORT_WEEKDAYS.join("|")}) )?|[_-]|(?<=[日일]))(?:上午|(?<afternoon>下午|晚上))? ?`;
const CLOCK = String.raw`(?<hour>\d{1,2})(?<colon>[-:时点]?)(?<minute>\d{2})(?:\k<colon>(?<second>\d{2})(?<fraction>[.,]\d+)?)?(?!\d) ?(?<half>[ap](?:m\b|\.m\.))?`;
/** Hours alone count only after a name, or as databases write them. In `14:30-15` and `10-00-00-12` they are something else. */
const OFFSET = String.raw`[+-]\d\d:?\d\d|(?<=UTC|GMT)[+-]\d\d?(?::\d\d)?|(?<=:\d\d:\d\d(?:[.,]\d+)?)[+-]\d\d`;
const TIME = String.raw`(?:${BEFORE_TIME}${CLOCK} ?(?<utc>Z\b|\(?(?:UTC|GMT))?(?:(?<offset>${OFFSET})(?!\d))?)?`;
const YEAR = String.raw`(?<year>(?:19|20)\d{2})`;
const YEAR_FIRST = new RegExp(
  String.raw`(?<!\d)${YEAR} ?[-/._年년] ?(?<month>\d{1,2}) ?[-/._月월] ?(?<day>\d{1,2})(?!\d)(?: ?[日일])?${TIME}`,
  "i",
);
const COMPACT = new RegExp(String.raw`(?<![\da-z])${YEAR}(?<month>\d{2})(?<day>\d{2})(?![\da-su-z])${TIME}`, "i");
const YEAR_LAST = new RegExp(String.raw`(?<![\d.])(?<first>\d{1,2})(?<mark>[-/]|\. ?)(?<next>\d{1,2})\k<mark>${YEAR}(?!\d)${TIME}`, "i");
const SPELLED_ALONE = new RegExp(String.raw`^(?:[a-z]+,? )?(?:${MONTH}\.? \d{1,2},?|\d{1,2} ${MONTH}\.?) (?:19|20)\d\d(?:,? \d|$)`, "i");

/** The first full date in digits, with no library, so that a hook can read it too. `01/02/2026` could be two days, so it is `ambiguous`. */
export function findNumericDate(written: string): FoundDate | "ambiguous" | "impossible" | undefined {
  const text = withPlainSigns(written);
  const yearFirst = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (yearFirst?.groups) return assemble(yearFirst, Number(yearFirst.groups.month), Number(yearFirst.groups.day));
  const yearLast = YEAR_LAST.exec(text);
  if (!yearLast?.groups) return undefined;
  const [first, next] = [Number(yearLast.groups.first), Number(yearLast.groups.next)];
  if (next > 12) return assemble(yearLast, first, next);
  // Nobody writes the month first with dots.
  return first > 12 || first === next || yearLast.groups.mark.startsWith(".") ? assemble(yearLast, next, first) : "ambiguous";
}

/** Browsers, chat models and Chinese keyboards write other spaces, hyphens and digits. Every character keeps its place. */
export function withPlainSigns(text: string): string {
  return text.replace(/[\u00a0\u2009\u202f\u3000！-～]/g, (sign) => sign.normalize("NFKC")).replace(/[\u2010-\u2013\u2212]/g, "-");
}

function assemble(match: RegExpExecArray, month: number, day: number): FoundDate | "impossible" {
  const { year, hour, minute, second = "00", fraction = "", afternoon, half = afternoon && "pm" } = match.groups as Groups;
  const midnight = new Date(Number(year), month - 1, day);
  if (midnight.getMonth() !== month - 1 || midnight.getDate() !== day) return "impossible";
  const hours = hourOfDay(Number(hour), half);
  const [zone, start, end] = [zoneOf(match), match.index, match.index + match[0].length];
  const date = new Date(`${localDay(midnight)}T${twoDigits(hours)}:${minute}:${second}${fraction.replace(",", ".")}${zone}`);
  if (hour === undefined || Number.isNaN(date.getTime())) return { date: midnight, hasTime: false, start, end };
  const named = inNamedZone(date, zone ? "" : match.input.slice(end));
  return { date: named.date, hasTime: true, start, end: end + named.length };
}

/** As an ISO time ends. In `10:00-11:00` a span ends, and no zone is named. */
function zoneOf(match: RegExpExecArray): string {
  const { utc, offset, hour, second } = match.groups as Groups;
  if (!offset) return utc ? "Z" : "";
  const [, sign, hours, minutes = "00"] = /^(.)(\d\d?):?(\d\d)?$/.exec(offset) as string[];
  const isSpan = /^-\d\d:/.test(offset) && !utc && !second && !/\dT\d/i.test(match[0]) && Number(hours) >= Number(hour);
  return isSpan ? "" : `${sign}${hours.padStart(2, "0")}:${minutes}`;
}

/** For hooks, which load no date library. A date with a month's name is read only where it is the whole text, as in `Feb 11, 2026`. */
export function findPlainDate(text: string): ReturnType<typeof findNumericDate> {
  const found = findNumericDate(text);
  if (found || !SPELLED_ALONE.test(text) || Number.isNaN(Date.parse(text))) return found;
  return { date: new Date(text), hasTime: text.includes(":"), start: 0, end: text.length };
}
