import {
  atHour,
  between,
  isOfTheClock,
  MONTH,
  shifted,
  SHORT_MONTHS,
  SHORT_WEEKDAYS,
  spanOf,
  WEEKDAY,
  weekdayOf,
  type Span,
  type Unit,
} from "../../platform/calendar";
import { hourOfDay } from "../../platform/local-time";
import { NUMBER_WORD, numberOf } from "./numerals";

/** Smallest first. */
export const SIZES = ["clock", "hours", "day", "week", "month", "quarter", "year"] as const;
export type Size = (typeof SIZES)[number];

/** What some words say about time. */
export interface Term {
  size: Size;
  /** A name is the latest of its kind that has begun by `now`. */
  at(now: Date): Span;
  /** It comes round again, as "Friday" and "March" do, and so may be about no one time. */
  isName?: boolean;
  /** It is a length that ends now, as "the last 7 days" is. */
  isRolling?: boolean;
}

const HOURS: Record<string, [from: number, to: number]> = { morning: [0, 12], afternoon: [12, 18], evening: [17, 24], night: [18, 30] };
const STEPS: Record<string, number> = { this: 0, current: 0, last: -1, previous: -1, next: 1, today: 0, yesterday: -1, tomorrow: 1 };

export const COUNT = String.raw`(\d{1,4}|(?:a )?(?:couple(?: of)?|few)|several|half an|an?|one|${NUMBER_WORD})`;
export const UNIT = "(sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|weekend|week|fortnight|month|quarter|year)s?";
const DAY = String.raw`(3[01]|[12]\d|0?[1-9])`;
const NTH = "(?:st|nd|rd|th)";
const PART = `(${Object.keys(HOURS).join("|")})`;
const NAME = `(?:${WEEKDAY}|${MONTH})`;

/** The words from which periods are built. The longest match is taken. Its groups are given in lower case. */
export const TERMS: [pattern: string, read: (...groups: string[]) => Term][] = [
  ["(today|yesterday|tomorrow)", (day) => calendar("day", STEPS[day])],
  // "The last day of the month" is no one day.
  [
    "(this|(?:the )?current|last|(?:the )?previous|next) (day|weekend|week|month|quarter|year)(?! of )",
    (which, unit) => stepped(which, unitOf(unit)),
  ],
  [`(?:the )?${UNIT} before last`, (unit) => calendar(unitOf(unit), -2)],
  [`${COUNT} ${UNIT} (ago|back|from now)`, (count, unit, way) => counted(count, unitOf(unit), way === "from now" ? 1 : -1)],
  [`(?:the |these )?(?:last|past|previous) ${COUNT} ?${UNIT}`, (count, unit) => rolling(amountIn(count)[1], unitOf(unit))],
  [`(?:the last|(?:the |this )?past) ${UNIT}(?! of )`, (unit) => (unit === "weekend" ? calendar(unit, -1) : rolling(1, unitOf(unit)))],
  [String.raw`(?:the )?(?:last|past) (\d{1,4})(h|d|w|mo|y)`, (count, unit) => rolling(+count, unitOf(unit))],
  ["last (hour|fortnight)", (unit) => rolling(1, unitOf(unit))],
  ["the other day", () => counted("few", "day", -1)],

  [`this ${PART}`, (part) => ({ size: "hours", at: (now) => hoursOf(part, now) })],
  // In the small hours, tonight began yesterday.
  ["tonight", () => ({ size: "hours", at: (now) => hoursOf("night", shifted(now, "hour", -6)) })],
  ["(?:last (night|evening)|overnight)", (part = "night") => ({ size: "hours", at: (now) => hoursOf(part, shifted(now, "day", -1)) })],
  ["(?:the )?night before last", () => ({ size: "hours", at: (now) => hoursOf("night", shifted(now, "day", -2)) })],
  [`(?:the )?${PART}`, (part) => named("hours", "day", (date) => hoursOf(part, date))],
  [String.raw`([01]?\d|2[0-3])(?=:| ?[ap]\.?m)(?::([0-5]\d))?(?::([0-5]\d))?(?: ?([ap]\.?m))?`, clock],
  ["(?:noon|midday|lunch(?:time)?)", () => clock("12")],
  ["midnight", () => clock("0")],

  [NAME, nameOf],
  [`(?:last|(?:this )?past) ${NAME}`, (day, month) => before(nameOf(day, month))],
  [`this (?!may [a-z])${NAME}`, (day, month) => ({ ...nameOf(day, month), isName: false })],
  ["(?:the )?weekend", weekend],
  [`${MONTH}\\.? (?:the )?${DAY}${NTH}?(?!:)`, (month, day) => dayOfYear(month, day)],
  [`(?:the )?${DAY}${NTH}? (?:of )?${MONTH}`, (day, month) => dayOfYear(month, day)],
  // Not "the 3rd try".
  [`the ${DAY}${NTH}(?! (?!of |and |to )\\w)`, (day) => named("day", "month", (date) => dayAt(date.getFullYear(), date.getMonth(), +day))],
  ["q([1-4])", (nth) => named("quarter", "year", (date) => spanOf("quarter", new Date(date.getFullYear(), 3 * (+nth - 1))))],
  [String.raw`(20\d\d)`, (year) => ({ size: "year", isName: true, at: () => spanOf("year", new Date(+year, 0)) })],
  [String.raw`(20\d\d)[-/](0?[1-9]|1[0-2])[-/]${DAY}`, (year, month, day) => ({ size: "day", at: () => dayAt(+year, +month - 1, +day) })],
];

export function unitOf(word: string): Unit {
  return ({ sec: "second", min: "minute", hr: "hour", h: "hour", d: "day", w: "week", mo: "month", y: "year" }[word] ?? word) as Unit;
}

export function unitSizeOf(unit: Unit): Size {
  return isOfTheClock(unit) ? "clock" : unit === "weekend" ? "day" : unit === "fortnight" ? "week" : unit;
}

/** The least and the most that it may mean. */
export function amountIn(words: string): [least: number, most: number] {
  if (/couple|few|several/.test(words)) return [2, words.includes("couple") ? 3 : 5];
  const exact = words === "half an" ? 0.5 : /^(an?|one)$/.test(words) ? 1 : Number(numberOf(words));
  return [exact, exact];
}

function calendar(unit: Unit, by: number): Term {
  return { size: unitSizeOf(unit), at: (now) => spanOf(unit, now, by) };
}

function stepped(which: string, unit: Unit): Term {
  const by = STEPS[which.replace("the ", "")];
  // Until Saturday, "this weekend" is the one just gone.
  return unit === "weekend" && by === 0 ? { ...weekend(), isName: false } : calendar(unit, by);
}

function counted(count: string, unit: Unit, way: number): Term {
  const steps = amountIn(count).map((each) => each * way);
  const at = (now: Date): Span => ({
    since: spanOf(unit, now, Math.min(...steps)).since,
    until: spanOf(unit, now, Math.max(...steps)).until,
  });
  return { size: unitSizeOf(unit), at };
}

function rolling(count: number, unit: Unit): Term {
  const at = (now: Date): Span => {
    const start = shifted(now, unit, -count);
    return { since: (isOfTheClock(unit) ? start : atHour(start, 0)).getTime(), until: now.getTime() };
  };
  return { size: unitSizeOf(unit), isRolling: true, at };
}

/** `within` gives its span in the day, week or year of a date. */
function named(size: Size, cycle: Unit, within: (date: Date) => Span): Term {
  const at = (now: Date): Span => (within(now).since <= now.getTime() ? within(now) : within(shifted(now, cycle, -1)));
  return { size, isName: true, at };
}

function nameOf(weekday: string | undefined, month: string): Term {
  return weekday
    ? named("day", "week", (date) => spanOf("day", date, SHORT_WEEKDAYS.indexOf(weekday) - weekdayOf(date)))
    : named("month", "year", (date) => spanOf("month", new Date(date.getFullYear(), SHORT_MONTHS.indexOf(month.slice(0, 3)))));
}

/** On a Friday, last Friday is a week ago. */
function before(name: Term): Term {
  return { size: name.size, at: (now) => name.at(new Date(spanOf(name.size as Unit, now).since - 1)) };
}

function weekend(): Term {
  return named("day", "week", (date) => spanOf("weekend", date));
}

function dayOfYear(month: string, day: string): Term {
  return named("day", "year", (date) => dayAt(date.getFullYear(), SHORT_MONTHS.indexOf(month.slice(0, 3)), +day));
}

/** Not a number for a day that the month lacks. */
function dayAt(year: number, month: number, day: number): Span {
  const date = new Date(year, month, day);
  return spanOf("day", date.getDate() === day ? date : new Date(NaN));
}

function hoursOf(part: string, date: Date): Span {
  return between(atHour(date, HOURS[part][0]), atHour(date, HOURS[part][1]));
}

function clock(hour: string, minute = "0", second = "0", half?: string): Term {
  return named("clock", "day", (date) => spanOf("second", atHour(date, hourOfDay(+hour, half), +minute, +second)));
}
