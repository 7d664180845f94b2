import { LISTED } from "../../../platform/markdown";
import { CHANGE_CUE, NOT_YET, REASON } from "../cues";
import { conflictBetween } from "../claims/conflict-rules";
import { assertionsIn } from "./conflicts";
import { departuresIn, relianceOn, searchTermsOf, type Departure } from "../claims/departures";
import { LIGHT_WORDS, NEGATING, RIVAL_FAMILY, rivalsOf, SETTING_FAMILY, termOf } from "../claims/lexicon";
import { readClaim, type Reading } from "../claims/reading";
import { wordsIn } from "../claims/words";

const SAYS_MORE = /[,;，；、和]|\b(?:and|but|or)\b/i;
/** "Dropped Redis" is a whole report. */
const FEWEST_WORDS = 2;

/** Search terms, by which the entries that a change may concern are found without reading their sentences. */
export interface ChangeClues {
  subject: string[];
  rivals: string[];
  /** Of each thing that it gives up. */
  gone: string[][];
}

export interface Statement extends Reading {
  departures: Departure[];
  isChange: boolean;
}

export interface Statements {
  all: Statement[];
  title: string;
  /** It has one statement and nothing else. */
  single: boolean;
  /** The platforms, environments and the like that its headings name. */
  settings: string[];
}

export interface Undoing {
  statement: Statement;
  change: string;
  /** The statement may hold in part. */
  partly: boolean;
  /** The change names what the statement relies on as the thing it left, so the wording shows which came first. */
  leaves: boolean;
}

export function statementsOf({ text, title }: { text: string; title: string }): Statements {
  const all = assertionsIn(text, FEWEST_WORDS).map((each) => {
    const departures = departuresIn(each);
    return {
      ...readClaim({ text: each }),
      departures,
      isChange: departures.length > 0 || isCued(each),
    };
  });
  return {
    all,
    title,
    single: all.length === 1 && wordsIn(text.replace(LISTED, "")).length <= wordsIn(all[0].text).length,
    settings: wordsIn(title).flatMap(({ lower }) => (SETTING_FAMILY.has(termOf(lower)) ? termOf(lower) : [])),
  };
}

export function cluesTo(markdown: string): ChangeClues[] {
  return assertionsIn(markdown, FEWEST_WORDS).flatMap((text) => {
    const gone = departuresIn(text).flatMap(({ keys }) => keys);
    if (!isCued(text)) return gone.length > 0 ? { subject: [], rivals: [], gone } : [];
    const words = wordsIn(text.split(REASON)[0]).map(({ lower }) => lower);
    const subject = words.filter(
      (word) =>
        !LIGHT_WORDS.has(word) &&
        !NEGATING.has(word) &&
        !CHANGE_CUE.test(`${word} to`) &&
        !/^\d/.test(word) &&
        !RIVAL_FAMILY.has(termOf(word)),
    );
    return { subject: searchTermsOf(subject), rivals: searchTermsOf(words.flatMap(rivalsOf)), gone };
  });
}

/** The statement of `old`, and the change in `news` that it cannot hold with. "Frontend" and "Backend" sections are about different things. */
export function undoneIn(old: Statements, news: Statements): Undoing | undefined {
  const differs = (one: string): boolean =>
    !news.settings.includes(one) && news.settings.some((other) => SETTING_FAMILY.get(other) === SETTING_FAMILY.get(one));
  if (old.settings.some(differs)) return undefined;
  for (const change of news.all.filter(({ isChange }) => isChange)) {
    for (const statement of old.all) {
      // A statement that is itself a change does not rely on what it left, nor know of a return to it.
      const left = statement.departures.flatMap(({ gone, implied }) => (implied ? [] : gone.flat()));
      const isNews = (term: string): boolean => !left.includes(term);
      const relied = change.departures
        .map((each) => ({ ...each, gone: each.gone.filter((terms) => terms.some(isNews)), successor: each.successor.filter(isNews) }))
        .map((departure) => ({ departure, how: relianceOn(departure, statement.text, old.title) }))
        .find(({ how }) => how);
      const conflicts = isCued(change.text) && conflictBetween(statement, change) !== undefined;
      if (!relied && !conflicts) continue;
      const partly = !conflicts && (relied?.how === "mentions" || SAYS_MORE.test(statement.text));
      return { statement, change: change.text, partly, leaves: relied !== undefined && !relied.departure.implied };
    }
  }
  return undefined;
}

/** The reason that follows a change may well be supposed: "because it could hang". */
function isCued(text: string): boolean {
  const at = text.search(CHANGE_CUE);
  return at >= 0 && !NOT_YET.test(text.slice(0, at) + text.slice(at).split(REASON)[0]);
}
