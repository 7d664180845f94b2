import { MemoryError } from "../../platform/errors";
import { spanMs } from "../../platform/local-time";
import { findDate } from "./dates";
import { ledBy, readPeriod } from "./periods";

/** A day or a month is a span: "since" takes its start and "until" its end. */
export function parseTime(written: string, now: Date): { since: number; until: number } {
  const text = written.trim();
  const instant = (time: number): { since: number; until: number } => ({ since: time, until: time });
  const ago = spanMs(text);
  if (ago !== undefined) return instant(now.getTime() - ago);
  if (/^now$/i.test(text)) return instant(now.getTime());
  const [, year, month] = /^(\d{4})(?:[-/](0?[1-9]|1[0-2]))?$/.exec(text) ?? [];
  if (year) return { since: new Date(+year, month ? +month - 1 : 0).getTime(), until: new Date(+year, month ? +month : 12).getTime() - 1 };

  const found = findDate(text);
  if (found === "ambiguous") throw new MemoryError("usage", `"${text}" could be day first or month first. Write it as YYYY-MM-DD.`);
  // A date among other words, as in a range, is for the grammar. JavaScript ends its dates with a zone in brackets.
  if (found && /^\W*(?:\(.*\))?$/.test(text.slice(found.end))) {
    const { date, hasTime, start } = found;
    const span = hasTime ? instant(date.getTime()) : { since: date.getTime(), until: new Date(date).setDate(date.getDate() + 1) - 1 };
    const led = ledBy(text.slice(0, start), span, now);
    if (led) return led;
  }
  const period = readPeriod(text.slice(0, 200), now);
  if (!period)
    throw new MemoryError(
      "usage",
      `"${text.slice(0, 60)}" is not a time. Use a date (2026-02-11), a span (7d, 12h) or words (yesterday, last week).`,
    );
  return period;
}
