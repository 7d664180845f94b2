import { isOfTheClock, shifted, spanOf, WEEKDAY, type Span } from "../../platform/calendar";
import { COUNT, amountIn, unitSizeOf, SIZES, TERMS, UNIT, unitOf, type Term } from "./time-words";

/*
 * period = [preposition] time [("to" | "and") time]
 * time   = modifier time | term {term}
 *
 * Of terms side by side, the smaller lies within the larger: "Tuesday morning last week". Memory looks backward.
 */

export interface Period extends Span {
  /** Where its words are in the text, with their preposition. */
  start: number;
  end: number;
  /** The words without that. */
  words: string;
  /** The same words may mean no one time, as in "never deploy on Friday" and "the chart of the last 7 days". */
  kind?: "name" | "rolling";
}

type Read<Value> = Value & { end: number };
type Rules<Value> = [RegExp, (...groups: string[]) => Value][];

/** Not part of a name in code, such as `today()` or `yesterday.ts`. */
const WORD_START = /(?<![\w./\\$@#:-])\w/g;
const WORD_END = String.raw`(?![\w(/\\-]|\.\w)`;
const PREPOSITION =
  /(?:(since|after|before|prior to|until|till|up (?:to|until)|between|from)|in|on|during|over|for|of|at|around|within) /iy;
const JOINT = /(?:,|['’]s)? (?:(?:of|in|on|at|around) )?/iy;
const RANGE = / (?:to|until|till|through|and|or|[-–]) /iy;
/** A number alone is a year only where its clause ends: "in 2000 ms" is none. */
const AFTER_A_YEAR = /[?!,;:]|\.?\s*$|\. | (?:we|i|you|did|was|were|about|on|for|to|and|that|the)\b/iy;
/** "Two hours ago" and "at 3pm" are not said to the minute. */
const LEEWAY_MS = 3_600_000;
const SHARES: Record<string, [from: number, to: number]> = { early: [0, 0.5], mid: [0.25, 0.75], late: [0.5, 1] };

const TERM_RULES: Rules<Term> = TERMS.map(([pattern, read]) => [new RegExp(`(?:${pattern})${WORD_END}`, "iy"), read]);
const MODIFIERS: Rules<(time: Term) => Term> = [
  [new RegExp(`(?:the |${COUNT} )${UNIT} (before|after) `, "iy"), beside],
  [/(?:the )?(day) (before|after) /iy, (unit, side) => beside(undefined, unit, side)],
  [/(?:the )?(first|second|third|last) week (?:of|in) /iy, weekOf],
  [/(?:early (?:in )?|(?:the )?(?:start|beginning|first half) of )/iy, () => shareOf("early")],
  [/(?:mid[- ]|(?:the )?middle of )/iy, () => shareOf("mid")],
  [/(?:late (?:in )?|(?:the )?(?:end|second half) of )/iy, () => shareOf("late")],
  [/(?:earlier|later|all(?: of| day)?|about) /iy, () => (time) => time],
];

/** The first period that English text names and that has begun, in local time. */
export function findPeriod(text: string, now: Date): Period | undefined {
  let passed = 0;
  for (const { index } of text.matchAll(WORD_START)) {
    const found = index >= passed ? periodAt(text, index, now) : undefined;
    if (!found) continue;
    passed = found.end;
    const { since, until, isMeant, ...rest } = found;
    const leeway = since === until ? LEEWAY_MS : 0;
    if (isMeant && since <= Math.min(until, now.getTime())) return { ...rest, since: since - leeway, until: until + leeway };
  }
  return undefined;
}

/** For text that is a time and nothing else, as a filter's is. */
export function readPeriod(written: string, now: Date): Span | undefined {
  const text = written.trim().replace(/\s+/g, " ");
  const found = periodAt(text, 0, now);
  return found && /^\.?$/.test(text.slice(found.end)) && found.since <= found.until
    ? { since: found.since, until: found.until }
    : undefined;
}

/** What the words before a date, such as "after", make of its span. Nothing, if they say more than that. */
export function ledBy(lead: string, span: Span, now: Date): Span | undefined {
  const [preposition = "", direction = ""] = matchAt(PREPOSITION, lead, 0) ?? [];
  const isAll = new RegExp(String.raw`^\W*(?:${WEEKDAY}\W*)?$`, "i").test(lead.slice(preposition.length));
  return isAll ? directed(span, direction.toLowerCase(), now) : undefined;
}

function periodAt(text: string, start: number, now: Date): (Period & { isMeant: boolean }) | undefined {
  const [preposition = "", direction = ""] = matchAt(PREPOSITION, text, start) ?? [];
  const first = timeAt(text, start + preposition.length);
  if (!first) return undefined;
  const joint = matchAt(RANGE, text, first.end)?.[0];
  const second = joint ? timeAt(text, first.end + joint.length) : undefined;
  const { end, isName } = second ?? first;
  const words = text.slice(start + preposition.length, end);
  // Someone who means today does not call it Monday.
  const asOf = isName && !second && /^[a-z]+day\b\D*$/i.test(words) ? new Date(spanOf("day", now).since - 1) : now;
  const last = (second ?? first).at(asOf);
  const other = second ? first.at(first.isName ? new Date(last.until) : now) : last;
  const span = { since: Math.min(other.since, last.since), until: Math.max(other.until, last.until) };

  const isBareName = isName && first.isName && !/\d.* |\s.*\d/.test(words);
  const isWeak = first.size === "year" ? !matchAt(AFTER_A_YEAR, text, end) : SIZES.indexOf(first.size) < SIZES.indexOf("day") && !direction;
  return {
    ...(second ? span : directed(span, direction.toLowerCase(), now)),
    start,
    end,
    words,
    kind: isBareName && first.size !== "year" ? "name" : first.isRolling ? "rolling" : undefined,
    // "Black Friday" and "it may fail" name no time.
    isMeant: !isBareName || (preposition !== "" && !isWeak),
  };
}

function directed({ since, until }: Span, direction: string, now: Date): Span {
  if (direction === "since") return { since, until: now.getTime() };
  if (direction === "after") return { since: until + 1, until: now.getTime() };
  if (direction === "before" || direction === "prior to") return { since: 0, until: since - 1 };
  return { since: /til|^up/.test(direction) ? 0 : since, until };
}

function timeAt(text: string, start: number): Read<Term> | undefined {
  const modifier = longestAt(MODIFIERS, text, start);
  const modified = modifier && timeAt(text, modifier.end);
  if (modified) return { ...modifier.value(modified), end: modified.end };

  let [terms, end, from]: [Term[], number, number | undefined] = [[], start, start];
  while (from !== undefined) {
    const next = longestAt(TERM_RULES, text, from);
    if (!next) break;
    const nested = [...terms, next.value].sort((one, other) => SIZES.indexOf(other.size) - SIZES.indexOf(one.size));
    // "Friday, 3 March" says its day twice, and the date is the surer.
    if (
      terms.length === 1 &&
      terms[0].isName &&
      terms[0].size === "day" &&
      next.value.size === "day" &&
      /\d/.test(text.slice(from, next.end))
    )
      nested.shift();
    if (nested.slice(1).some(({ isName, size }, at) => !isName || size === nested[at].size)) break;
    [terms, end] = [nested, next.end];
    const joint = matchAt(JOINT, text, end)?.[0];
    from = joint ? end + joint.length : undefined;
  }
  return terms.length > 0 ? { ...terms.reduce(within), end } : undefined;
}

function within(outer: Term, inner: Term): Term {
  // The size of a name stays that of what comes round, which tells "Friday night" from "night".
  return {
    size: outer.isName && inner.size !== "day" && outer.size === "day" ? "day" : inner.size,
    isName: outer.isName,
    at: (now) => inner.at(new Date(outer.at(now).until)),
  };
}

/** "The day before yesterday" and "two weeks after 3 March" are counted. "The week before 3 March" runs up to it. */
function beside(count: string | undefined, word: string, side: string): (time: Term) => Term {
  const [unit, way] = [unitOf(word), side === "before" ? -1 : 1];
  return (time) => ({
    size: unitSizeOf(unit),
    at(now) {
      const { since, until } = time.at(now);
      const edge = new Date(way < 0 ? since : until);
      if (unit === "weekend") return spanOf(unit, edge, way < 0 ? -1 : Number(spanOf(unit, edge).since <= until));
      if (count || (unitSizeOf(unit) === time.size && !isOfTheClock(unit))) return spanOf(unit, edge, way * amountIn(count ?? "1")[0]);
      const far = shifted(edge, unit, way).getTime();
      return way < 0 ? { since: far, until: since - 1 } : { since: until + 1, until: far };
    },
  });
}

function weekOf(which: string): (time: Term) => Term {
  return (time) => ({
    size: "week",
    at(now) {
      const { since, until } = time.at(now);
      const first =
        which === "last"
          ? shifted(new Date(until + 1), "week", -1)
          : shifted(new Date(since), "week", ["first", "second", "third"].indexOf(which));
      return { since: first.getTime(), until: shifted(first, "week", 1).getTime() - 1 };
    },
  });
}

/** In whole days, so "late last night" is all of it. */
function shareOf(share: string): (time: Term) => Term {
  return (time) => ({
    ...time,
    at(now) {
      const { since, until } = time.at(now);
      if (SIZES.indexOf(time.size) <= SIZES.indexOf("day")) return { since, until };
      const [first, last] = SHARES[share].map((part) => spanOf("day", new Date(since + part * (until - since))));
      return { since: first.since, until: last.until };
    },
  });
}

function longestAt<Value>(rules: Rules<Value>, text: string, start: number): Read<{ value: Value }> | undefined {
  let best: Read<{ value: Value }> | undefined;
  for (const [pattern, read] of rules) {
    const match = matchAt(pattern, text, start);
    if (!match) continue;
    const [words, ...groups] = match;
    if (words && start + words.length > (best?.end ?? 0))
      best = { value: read(...groups.map((group) => group?.toLowerCase())), end: start + words.length };
  }
  return best;
}

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}
