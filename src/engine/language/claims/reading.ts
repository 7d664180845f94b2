import { anyOf } from "../../shell/any-of";
import { INSTEAD_OF } from "../../text/negation";
import { stem } from "../../text/tokenizer";
import { CHANGED, REASON } from "../cues";
import type { Claim } from "./claim";
import { CAUSING_WORDS, LIGHT_WORDS, NEGATING, POLES, RIVAL_FAMILY, termOf, type Pole } from "./lexicon";
import { inDigits, takeQuantities, type Quantity } from "./quantities";
import { wordsIn } from "./words";

/** What the rules know of one statement. */
export interface Reading extends Claim {
  /** The text as it was read: no dates, no rejected alternatives, and `0` for each amount. */
  plain: string;
  /** What it is about, in order of first use. Opposites share a term, and `poles` tells them apart. */
  terms: Set<string>;
  /** The terms before any "because". */
  main: Set<string>;
  /** The terms that are names, each with the text before it. */
  names: Map<string, string>;
  /** Terms named only to be turned down: "pnpm instead of npm". */
  rejected: Set<string>;
  quantities: Quantity[];
  dates: string[];
  poles: Map<string, Pole>;
  /** An odd number of negations. */
  negated: boolean;
  /** The term that follows the first negation. */
  denied?: string;
  givesCause: boolean;
}

const LONGEST = 600;
const REPHRASINGS: [RegExp, string][] = [
  [/\b(?:can['’]t|won['’]t)|n['’]t\b/gi, " not"],
  [/['’](?:s|re|ve|ll|d|m)\b/gi, ""],
  [/\bnot only\b|\bno more than\b|\bat most\b|\bup to(?= \d)/gi, " max "],
  [/\b(?:turn|switch)(?:ed|s)? off\b|(?<=\b(?:is|are) )off\b/gi, "disabled"],
  [/\b(?:turn|switch)(?:ed|s)? on\b|(?<=\b(?:is|are) )on(?=\W*$| by default)/gi, "enabled"],
  [/\btim(?:e|es|ed|ing)[ -]out\b/gi, "timeout"],
  [/\b(?:run|runs|ran|running) out of\b|\bused up\b/gi, "exhausted"],
  [/\b(?:stopped using|avoid(?: using)?|(?:moved|switched) away from)\b/gi, "not use"],
  // Elsewhere these say what a statement is about.
  [/\b(?:(?:up|down)graded|reverted)(?= (?:to|from) )/gi, "moved"],
  [/\bafter(?= \d)/gi, "in"],
  [/\bnon-(?=\w)/gi, "not "],
  [/\b(?:has|have|needs?) to\b/gi, "must"],
];
const REJECTED = anyOf(
  new RegExp(String.raw`\b${INSTEAD_OF}(?: [^\s,;]+){1,3}?(?=[,;]|\W*$| (?:for|in|on|to|as|because|when|we)\b)`, "gi"),
  /(?:,| and| but) not(?: [^\s,;]+){1,3}(?=[,;]|\W*$)/,
  new RegExp(String.raw`\b(?=from )(?<=\b(?:${CHANGED}|went)\b.{0,60})\bfrom(?: \S+){1,2}(?= to )`),
  /而不是[^,。;]{1,15}|从[^,。;]{1,15}?(?=迁移|切换|改|换|调|提高|降|升)/,
);
const OPENS_REASON = new RegExp(`^(?:${REASON.source})$`);

export function readClaim({ text, vector }: Claim): Reading {
  const rejected = new Set<string>();
  const rephrased = REPHRASINGS.reduce(
    (said, [pattern, plainer]) => said.replace(pattern, plainer),
    inDigits(text.slice(0, LONGEST).normalize("NFKC")),
  );
  const {
    rest: plain,
    quantities,
    dates,
  } = takeQuantities(
    rephrased.replace(REJECTED, (phrase) => {
      for (const { lower } of wordsIn(phrase)) if (!LIGHT_WORDS.has(lower)) rejected.add(termOf(lower));
      return " ";
    }),
  );
  const reading: Reading = {
    text,
    vector,
    plain,
    terms: new Set(),
    main: new Set(),
    names: new Map(),
    rejected,
    quantities,
    dates,
    poles: new Map(),
    negated: false,
    givesCause: false,
  };
  let [inMain, afterNegation] = [true, false];
  for (const { lower, named, start } of wordsIn(plain)) {
    reading.givesCause ||= CAUSING_WORDS.has(lower);
    if (OPENS_REASON.test(lower) && reading.terms.size > 0) inMain = false;
    if (NEGATING.has(lower)) [reading.negated, afterNegation] = [!reading.negated, true];
    else {
      for (const word of named || RIVAL_FAMILY.has(lower) ? [lower] : lower.split("-")) {
        if (word === "0" || (LIGHT_WORDS.has(word) && plain[start] !== "`")) continue;
        const pole = POLES.get(stem(word));
        const term = pole?.axis ?? termOf(word);
        if (pole) reading.poles.set(term, pole);
        else if (named || RIVAL_FAMILY.has(term)) reading.names.set(term, plain.slice(0, start));
        if (afterNegation) reading.denied ??= term;
        if (inMain) reading.main.add(term);
        reading.terms.add(term);
      }
    }
  }
  return reading;
}

export function termsOnlyIn(these: ReadonlySet<string>, those: ReadonlySet<string>): string[] {
  const only: string[] = [];
  for (const term of these) if (!those.has(term)) only.push(term);
  return only;
}

/** Whether one affirms what the other denies, supposing that they are about the same thing. */
export function areOpposed(one: Reading, other: Reading): boolean {
  let opposed = one.negated !== other.negated;
  for (const [axis, { negative, denies }] of one.poles) {
    const facing = other.poles.get(axis);
    if (facing ? facing.negative !== negative : denies) opposed = !opposed;
  }
  for (const [axis, { denies }] of other.poles) if (denies && !one.poles.has(axis)) opposed = !opposed;
  return opposed;
}
