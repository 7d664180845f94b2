import { tokenize } from "../../text/tokenizer";
import { CHANGE_CUE } from "./change-cue";
import { conflictBetween } from "./conflict-rules";
import { assertionsIn } from "./conflicts";
import { LIGHT_WORDS, NEGATING, RIVAL_FAMILY, rivalsOf, SETTING_FAMILY, termOf } from "./lexicon";
import { readClaim, type Reading } from "./reading";
import { wordsIn } from "./words";

/** A change that is planned, supposed or denied has not happened. */
const NOT_YET =
  /\b(?:will|would|should|must|plan\w*|want\w*|almost|nearly|once|when|unless|(?:be|being|not|never|\w+n['’]t)(?: yet| been)* \w+ed(?: \S+){0,6} to)\b|['’]ll\b|计划|打算|准备|将|应该|[没未]/i;

/** Elsewhere these say what a statement is about. */
const MOVED = /\b(?:(?:up|down)graded|reverted)(?= (?:to|from) )/i;

/** Search terms, by which the entries that a change may concern are found without reading their sentences. */
export interface Clues {
  subject: string[];
  rivals: string[];
}

/** An entry's statements, and those of them that report a change. */
export interface Statements {
  all: Reading[];
  changes: Reading[];
  /** It has one statement and nothing else. */
  single: boolean;
  /** The platforms, environments and the like that its headings name. */
  settings: string[];
}

export function statementsOf({ text, title }: { text: string; title: string }): Statements {
  const all = assertionsIn(text).map((each) => ({ ...readClaim({ text: each.replace(MOVED, "moved") }), text: each }));
  return {
    all,
    changes: all.filter((reading) => isChange(reading.text)),
    single: all.length === 1 && wordsIn(text.replace(/^\d+[.)] /, "")).length <= wordsIn(all[0].text).length,
    settings: wordsIn(title).flatMap(({ lower }) => (SETTING_FAMILY.has(termOf(lower)) ? termOf(lower) : [])),
  };
}

export function cluesTo(markdown: string): Clues[] {
  const termsOf = (words: string[]): string[] => [
    ...new Set(tokenize(words.join(" ")).flatMap(({ term, kind }) => (kind === "stop" || kind === "letter" ? [] : term))),
  ];
  return assertionsIn(markdown)
    .filter(isChange)
    .map((text) => {
      const words = wordsIn(text.replace(/\b(?:because|since|so)\b.*|因为.*/i, "")).map(({ lower }) => lower);
      const subject = words.filter(
        (word) =>
          !LIGHT_WORDS.has(word) &&
          !NEGATING.has(word) &&
          !CHANGE_CUE.test(`${word} to`) &&
          !/^\d/.test(word) &&
          !RIVAL_FAMILY.has(termOf(word)),
      );
      return { subject: termsOf(subject), rivals: termsOf(words.flatMap(rivalsOf)) };
    });
}

/** The statement of `old`, and the change in `news` that it cannot hold with. "Frontend" and "Backend" sections are about different things. */
export function undoneIn(old: Statements, news: Statements): { statement: string; change: string } | undefined {
  const differs = (one: string): boolean =>
    !news.settings.includes(one) && news.settings.some((other) => SETTING_FAMILY.get(other) === SETTING_FAMILY.get(one));
  if (old.settings.some(differs)) return undefined;
  for (const change of news.changes) {
    const statement = old.all.find((each) => conflictBetween(each, change));
    if (statement) return { statement: statement.text, change: change.text };
  }
  return undefined;
}

function isChange(text: string): boolean {
  return CHANGE_CUE.test(text) && !NOT_YET.test(text);
}
