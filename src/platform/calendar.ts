import { MONTH_NAMES, UNIT_MS, WEEKDAY_NAMES } from "./local-time";

/** Milliseconds, both included. */
export interface Span {
  since: number;
  until: number;
}

const CLOCK_MS = { second: UNIT_MS.s, minute: UNIT_MS.m, hour: UNIT_MS.h };
const DAYS = { day: 1, weekend: 7, week: 7, fortnight: 14 };
const MONTHS = { month: 1, quarter: 3, year: 12 };

const shortened = (name: string): string => name.slice(0, 3).toLowerCase();
export const SHORT_MONTHS = MONTH_NAMES.map(shortened);
export const SHORT_WEEKDAYS = WEEKDAY_NAMES.map(shortened);
/** Whole or shortened. Each captures a name that starts with the short one. */
export const MONTH = `(${[...MONTH_NAMES, "sept", ...SHORT_MONTHS].join("|").toLowerCase()})`;
export const WEEKDAY = `(${SHORT_WEEKDAYS.join("|")})(?:day|s|sday|nesday|rs?|rsday|urday)?`;

export type Unit = keyof typeof CLOCK_MS | keyof typeof DAYS | keyof typeof MONTHS;

export function isOfTheClock(unit: Unit): unit is keyof typeof CLOCK_MS {
  return unit in CLOCK_MS;
}

/** Days are counted on the local calendar, since not all have 24 hours. A month before 31 March is the end of February. */
export function shifted(date: Date, unit: Unit, by: number): Date {
  if (isOfTheClock(unit)) return new Date(date.getTime() + by * CLOCK_MS[unit]);
  const moved = new Date(date);
  if (unit in DAYS) moved.setDate(date.getDate() + by * DAYS[unit as keyof typeof DAYS]);
  else {
    const month = date.getMonth() + by * MONTHS[unit as keyof typeof MONTHS];
    moved.setMonth(month, Math.min(date.getDate(), new Date(date.getFullYear(), month + 1, 0).getDate()));
  }
  return moved;
}

/** The day, week and so on that lies `by` after that of this date. A week starts on Monday, and its weekend ends it. */
export function spanOf(unit: Unit, from: Date, by = 0): Span {
  const date = shifted(from, unit, by);
  if (isOfTheClock(unit)) return { since: date.getTime(), until: date.getTime() };
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  if (unit in MONTHS) {
    const months = MONTHS[unit as keyof typeof MONTHS];
    const first = month - (month % months);
    return between(new Date(year, first), new Date(year, first + months));
  }
  const monday = day - weekdayOf(date);
  const [first, next] = unit === "day" ? [day, day + 1] : [unit === "weekend" ? monday + 5 : monday, monday + 7];
  return between(new Date(year, month, first), new Date(year, month, next));
}

export function between(first: Date, next: Date): Span {
  return { since: first.getTime(), until: next.getTime() - 1 };
}

/** 0 on Monday. */
export function weekdayOf(date: Date): number {
  return (date.getDay() + 6) % 7;
}

/** On this date's day. Hours past 24 run into the next. */
export function atHour(date: Date, hour: number, minute = 0, second = 0): Date {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate(), hour, minute, second);
}
