export const DAY_MS = 86_400_000;

export const MONTH_NAMES = "January February March April May June July August September October November December".split(" ");
export const WEEKDAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

/** Scripts count from 1970 in seconds or in milliseconds. */
export function epochMs(count: number): number {
  return count < 1e11 ? count * 1000 : count;
}

/** For a text that is nothing but such a count, of a time in our own years. */
export function epochIn(text: string): Date | undefined {
  return /^1\d{9}(\d{3})?(\.\d+)?$/.test(text) ? new Date(epochMs(Number(text))) : undefined;
}

/** For an ISO date with a time of day, in our own years. */
export function isoTimeIn(text: string): Date | undefined {
  return /^(19|20)\d\d-\d\d-\d\dT/.test(text) && !Number.isNaN(Date.parse(text)) ? new Date(text) : undefined;
}

export function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

/** `2026-02-11`, on the user's calendar. */
export function localDay(date: Date): string {
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** `Wed`. */
export function localWeekday(date: Date): string {
  return date.toDateString().slice(0, 3);
}

/** `14:05:09`, on the user's clock. */
export function localClock(date: Date): string {
  return [date.getHours(), date.getMinutes(), date.getSeconds()].map(twoDigits).join(":");
}

/** ISO 8601 with the user's offset: exact, and still the day and hour that they saw. */
export function localTimestamp(date: Date): string {
  const minutes = Math.abs(date.getTimezoneOffset());
  const offset = `${date.getTimezoneOffset() > 0 ? "-" : "+"}${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
  return `${localDay(date)}T${localClock(date)}${offset}`;
}

/** From 0 to 23. `half` is "am" or "pm" in any spelling, where the clock has one. */
export function hourOfDay(hour: number, half: string | undefined): number {
  return half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour;
}

/** Steps take from microseconds to minutes. */
export function describeMs(ms: number): string {
  if (ms < 0.1) return "<0.1 ms";
  if (ms < 9.95) return `${ms.toFixed(1)} ms`;
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export const UNIT_MS: Record<string, number> = {
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: DAY_MS,
  w: 7 * DAY_MS,
  mo: 30 * DAY_MS,
  y: 365 * DAY_MS,
};
/** How each of those is written, besides by its key. */
export const UNIT_NAMES = {
  s: "secs?|seconds?",
  m: "mins?|minutes?",
  h: "hrs?|hours?",
  d: "days?",
  w: "weeks?",
  mo: "months?",
  y: "years?",
};
const SPAN_PART = new RegExp(String.raw`(\d+(?:\.\d+)?)\s*(${Object.entries(UNIT_NAMES).flat().join("|")})(?![a-z])\s*`, "gy");

/** The length of `7d`, `90 min` or `1h 30m`. Nothing for any other text. */
export function spanMs(written: string): number | undefined {
  const text = written.trim().toLowerCase();
  const parts = [...text.matchAll(SPAN_PART)];
  if (text === "" || parts.map(([part]) => part).join("") !== text) return undefined;
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit.startsWith("mo") ? "mo" : unit[0]], 0);
}
