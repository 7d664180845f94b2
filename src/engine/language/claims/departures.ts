import { MONTH_NAMES, WEEKDAY_NAMES } from "../../../platform/local-time";
import { anyOf } from "../../shell/any-of";
import { INSTEAD_OF } from "../../text/negation";
import { CLAUSE_END, DASH } from "../../text/sentences";
import { isTelling, tokenize } from "../../text/tokenizer";
import { BECAUSE, DEPARTURE_CUE, DROPPED, EXAMPLE, MOVED, NOT_DONE, NOT_YET, SUPPOSED, USES, WAS } from "../cues";
import { LIGHT_WORDS, NEGATING, RIVAL_FAMILY, rivalToolsOf, SETTING_FAMILY, spellingsOf, termOf } from "./lexicon";
import { wordsIn } from "./words";

/** What a sentence gives up: Jest, in "Switched the unit tests from Jest to Vitest". Each part is a list of terms. */
export interface Departure {
  /** Any of these. */
  gone: string[][];
  /** It names only the new tool, and so gives up that tool's rivals. */
  implied?: true;
  successor: string[];
  /** Where it holds. Empty for everywhere. */
  scope: string[];
  /** What is gone is a name, so that any mention of it counts. */
  named: boolean;
  /** A statement that it concerns has all the search terms of one of these. */
  keys: string[][];
}

const WHEN = `last next this today yesterday ago week month year sprint quarter morning recently finally earlier
  ${[...MONTH_NAMES, ...WEEKDAY_NAMES].join(" ").toLowerCase()} completely entirely altogether fully`;
/** These say what job a tool does, or how the news is told, and not which part of the project is meant. */
const NO_SCOPE = new Set(
  termsIn(`${WHEN} update decision decided note done finished completed successfully speed performance cost reasons good us app code stack default main
    host hosting deploy run runner test testing lint linter format formatter build bundler package manager database framework library provider tool
    今天 昨天 上周 正式 全部`),
);

const THING = String.raw`\S+(?: \S+){0,2}?(?: & \S+)?`;
const END = String.raw`(?=$| \(| (?:for|in|on|at|from|as|with|to|and|after|now|any ?more|${WHEN.replace(/\s+/g, "|")})\b)`;
/** The first that fits counts. Words before and after a form, and in its `WHAT`, are the scope. */
const FORMS = [
  `${MOVED}WHAT (?:away from|from|off of|off|out of) OLD (?:over to|back to|and into|to|onto|into) NEW`,
  `${MOVED}WHAT to NEW from OLD`,
  `${MOVED}WHAT (?:away from|off of|off) OLD`,
  `OLD ${WAS} (?:replaced|superseded) (?:by|with) NEW`,
  `OLD ${WAS} renamed to NEW`,
  `OLD ${WAS} (?:${DROPPED}|gone|no longer (?:used|in use|needed))(?: in favou?r of NEW)?`,
  "(?:replaced|swapped(?: out)?) OLD(?: out)? (?:with|by|for) NEW",
  "renamed OLD to NEW",
  `(?:${DROPPED}|stopped using) OLD in favou?r of NEW`,
  "(?:no longer (?:us(?:e|es|ing)|needs?|on|(?:runs?|depends?|rel(?:y|ies)) on)|stopped using) OLD",
  String.raw`(?:do(?:es)?(?: not|n['’]t) (?:use|need)|not using) OLD(?=.* any ?more)`,
  `(?:now us(?:e|es|ing)|${MOVED}WHAT to) NEW instead of OLD`,
  "us(?:e|es|ing) NEW now instead of OLD",
  "^(?!(?:we|i) )NEW (?:has |now )?replace[ds] OLD",
  `(?<bare>${DROPPED}) OLD`,
  `(?:${MOVED}WHAT to|now us(?:e|es|ing)) NEW`,
]
  .map((form) =>
    form
      .replaceAll("WHAT", String.raw`(?<what>(?: \S+){0,4}?)`)
      .replace(/^OLD/, "^OLD")
      .replace("OLD", `(?<old>${THING})`)
      .replace("NEW", `(?<next>${THING})`),
  )
  .map((form) => new RegExp(String.raw`(?<!\S)${form}${END}`, "i"))
  .concat([
    /从(?<old>.{1,30}?)(?:迁移?到|切?换[到成为]|改[成为用])(?<next>.{1,30})/,
    /用(?<next>.{1,30}?)(?:替换|[替取]代)了(?<old>.{1,30})/,
    /把?(?<old>[^把]{1,30}?)(?:替?换[成为])(?<next>.{1,30})/,
    /(?:不再使?用|(?<bare>[弃停]用|[移删]除了|去掉了))(?<old>.{1,30})/,
  ]);

/** A reason, an aside or a second deed needs no comma before it. */
const REPORT_END = new RegExp(String.raw`${CLAUSE_END.source}|${DASH}| (?:${BECAUSE}|but|which)\b| and (?=we |now |\w+ed )|因为`, "gi");
/** "Can no longer" and "now starts at 9" report a change, but nothing has gone that "can be dropped" or that we "started moving off". */
const NOT_GONE_YET = new RegExp(String.raw`${NOT_YET.source}|\b(?:can|until|be|being|start\w*|${NOT_DONE})\b`, "i");
const TAKEN_BACK = /\b(?:but|then)\b.*\b(?:reverted|undid|(?:rolled|went|switched|moved) (?:it )?back)\b|又[改换]回|回滚/i;
/** "The file is removed" says how something works. */
const ROUTINE = /\b(?:is|are|gets?) (?:\w+ly |then )?(?:moved|switched|changed|renamed|replaced|removed|dropped)\b/i;
/** "Switched from Jest" is news, and "the migration from Jest" only when it is over. */
const UNFINISHED = /^(?!.*\b(?:finished|completed?|done)\b).*\bmigration\b/i;

export function departuresIn(sentence: string): Departure[] {
  if (!DEPARTURE_CUE.test(sentence) || TAKEN_BACK.test(sentence)) return [];
  const ends = [...sentence.matchAll(REPORT_END)];
  return [...ends, undefined].flatMap((end, at) => {
    const start = at === 0 ? 0 : ends[at - 1].index + ends[at - 1][0].length;
    // Capitals tell "dropped Jest for Vitest" from "dropped Redis for sessions", and the forms ignore case.
    const clause = sentence
      .slice(start, end?.index)
      .trim()
      .replace(/ and (?=[A-Z`])/, " & ")
      .replace(/(?<=\b(?:[Dd]ropped|[Dd]itched|[Aa]bandoned) \S+) for (?=[A-Z`])/, " in favour of ");
    if (NOT_GONE_YET.test(sentence.slice(0, end?.index)) || ROUTINE.test(clause) || UNFINISHED.test(clause)) return [];
    const form = FORMS.find((each) => each.test(clause));
    return (form && departureOf(clause, form)) ?? [];
  });
}

function departureOf(clause: string, form: RegExp): Departure | undefined {
  const { old = "", next = "", what = "", bare } = form.exec(clause)?.groups ?? {};
  const successor = termsIn(next);
  const scope = termsIn(`${what} ${clause.replace(form, " ").replace(/\(.*?\)|\bany ?more\b|\b\d[\d/-]*\b/g, "")}`).filter(isScope);
  if (old === "") {
    const rivals = wordsIn(next).flatMap(({ lower }) => rivalToolsOf(lower));
    const gone = rivals.map(termsIn).filter(([term]) => !successor.includes(term));
    return gone.length > 0 ? { gone, implied: true, successor, scope, named: false, keys: rivals.flatMap(keysOf) } : undefined;
  }
  // With a word in front, a capital at the start counts as that of a name.
  const words = wordsIn(`the ${old}`).filter(({ lower }) => !LIGHT_WORDS.has(lower));
  const named = words.some(({ lower, named }) => /\p{L}/u.test(lower) && (named || RIVAL_FAMILY.has(termOf(lower))));
  const things = old.split(/ & |[和、]/);
  const gone = things.map(termsIn).filter((terms) => terms.some((term) => !successor.includes(term)));
  // Far more is removed than tools, and a bare amount says nothing of what it measures.
  if (gone.length === 0 || (bare && !named) || (!/\p{L}/u.test(old) && scope.length === 0)) return undefined;
  return { gone, successor, scope, named, keys: things.flatMap(keysOf) };
}

const RELIES = new RegExp(
  String.raw`\b(?:${USES}|is|are|with|by|via|through|in|on|to)(?: (?:now|only|the|an?|port))* \x60?$|: \x60?$|[用在是到] ?$`,
  "i",
);
/** History, advice against, and what a thing is, all stay true once it is gone. */
const STAYS_TRUE = anyOf(
  SUPPOSED,
  EXAMPLE,
  /\b(?:was|were|had|did|tried|evaluated|considered|used to|(?:we|i) used|previously|formerly|originally|avoid|in (?:19|20)\d\d)\b/,
  /n['’]t\b|^\S+ is an? |曾|以前|之前/,
);
const BYGONE_HEADING = /\b(?:history|changelog|alternatives|rejected)\b|历史/i;
const TURNED_DOWN = new RegExp(String.raw`\b(?:${INSTEAD_OF}|than|over|unlike) \x60?$|而不是`, "i");

/** How a statement under these headings depends on what is gone: it says that it is in use, or only mentions it. */
export function relianceOn(departure: Departure, statement: string, title: string): "states" | "mentions" | undefined {
  const { successor, scope, named } = departure;
  const terms = termsIn(statement);
  const gone = departure.gone.find((each) => each.every((term) => terms.includes(term)));
  const mentions = gone ? tokenize(statement).filter(({ term }) => gone.includes(termOf(term))) : [];
  if (!gone || mentions.length === 0) return undefined;
  // What follows the clause that names it is a reason or an aside.
  const said = statement.slice(0, [...statement.matchAll(REPORT_END)].find(({ index }) => index >= mentions[0].end)?.index);
  if (STAYS_TRUE.test(said) || BYGONE_HEADING.test(title) || wordsIn(said).some(({ lower }) => NEGATING.has(lower))) return undefined;
  if (successor.length > 0 && successor.every((term) => termsIn(said).includes(term))) return undefined;

  const leads = mentions.map(({ start }) => statement.slice(0, start));
  if (TURNED_DOWN.test(leads[0])) return undefined;
  const states = leads.some((lead) => RELIES.test(lead));
  if (!states && !named) return undefined;
  const context = [...terms, ...termsIn(title)];
  if (scope.every((term) => context.includes(term))) return states ? "states" : "mentions";
  // "We use Jest" is in doubt once any part has moved on.
  const isGeneral = terms.every((term) => gone.includes(term) || !isScope(term));
  return isGeneral && named && successor.length > 0 && !scope.some((term) => SETTING_FAMILY.has(term)) ? "mentions" : undefined;
}

function isScope(term: string): boolean {
  return !NO_SCOPE.has(term);
}

/** By the search tokenizer, so that `npm install` and eslint.config.js name their tools. */
function termsIn(text: string): string[] {
  return searchTermsOf(tellingWordsIn(text)).map(termOf);
}

function tellingWordsIn(text: string): string[] {
  return wordsIn(text).flatMap(({ lower }) => (LIGHT_WORDS.has(lower) ? [] : lower));
}

function keysOf(thing: string): string[][] {
  const words = tellingWordsIn(thing);
  return words.length === 1 ? spellingsOf(words[0]).map((word) => searchTermsOf([word])) : [searchTermsOf(words)];
}

export function searchTermsOf(words: string[]): string[] {
  return [...new Set(tokenize(words.join(" ")).flatMap(({ term, kind }) => (isTelling(kind) ? term : [])))];
}
