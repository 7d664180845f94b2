import { epochIn, hourOfDay, localDay } from "../../platform/local-time";
import { statedDateIn } from "../text/date-lines";
import { declaredDates, type Fields } from "../text/fields";
import { withPlainSigns, type findNumericDate, type FoundDate } from "../text/numeric-dates";
import { inNamedZone } from "../text/zone-names";

/** Anything else in such a key is a template's placeholder, a year alone or another language, and nothing for its writer to mend. */
const MEANT_AS_A_DAY = /^\d{4}-\d\d?-\d\d?(?!\d)(?<!^000.*)/;

interface DateReading {
  /** `findDate`, which loads a parser for the names of months. Hooks read personal notes, so those get `findPlainDate`. */
  find: typeof findNumericDate;
  warn?: (message: string) => void;
}

/** The date that a note gives itself: in front matter, on a `Date:` line near the top, or in its path. */
export function dateOfNote(path: string, fields: Fields, body: string[], { find, warn }: DateReading): Date | undefined {
  const declared = declaredDates(fields);
  const doubts: string[] = [];
  const stated = body.slice(0, 12).flatMap((line) => statedDateIn(line) ?? []);
  for (const text of [...declared, ...stated, path.slice(path.lastIndexOf("/") + 1), path]) {
    const counted = declared.includes(text) && epochIn(text);
    if (counted) return counted;
    const found = find(text);
    if (typeof found === "object") return found.date;
    if (found === "ambiguous") doubts.push(ambiguous(text));
    else if (declared.includes(text) && MEANT_AS_A_DAY.test(text))
      doubts.push(`Its date "${text.slice(0, 40)}" is not understood. Write it as YYYY-MM-DD.`);
    if (found === "ambiguous" && !declared.includes(text) && !stated.includes(text)) break;
  }
  for (const doubt of doubts) warn?.(doubt);
  return undefined;
}

/** Logs date their sections: `## 2026-02-11`, then `### 14:30`. */
export function dateUnder(headings: string[], noteDate: Date | undefined, { find, warn }: DateReading): Date | undefined {
  let date = noteDate;
  for (const heading of headings) {
    const found = find(heading);
    const clock = /^\[?([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?!\d) ?([ap](?:m\b|\.m\.))?/i.exec(withPlainSigns(heading));
    if (found === "ambiguous") {
      warn?.(ambiguous(heading));
    } else if (typeof found === "object" && labels(heading, found)) {
      if (found.hasTime || !date || localDay(date) !== localDay(found.date)) date = found.date;
    } else if (clock && date) {
      const [written, hour, minute, second = "0", half] = clock;
      date = new Date(date);
      date.setHours(hourOfDay(Number(hour), half), Number(minute), Number(second), 0);
      date = inNamedZone(date, heading.slice(written.length)).date;
    }
  }
  return date;
}

/** "Release (2026-02-11)" is dated. "Freeze until 2026-02-11" only mentions a day. */
function labels(heading: string, { start, end }: FoundDate): boolean {
  const before = heading.slice(0, start).trim();
  return !/\p{L}/u.test(before) || (/[-–—:：,(（[|·]$/.test(before) && !/\p{L}/u.test(heading.slice(end)));
}

function ambiguous(text: string): string {
  return `The date in "${text.slice(0, 60)}" could be day first or month first, so it is not used. Write it as YYYY-MM-DD.`;
}
