import { anyOf } from "../../shell/any-of";
import { FORBIDS } from "../../text/negation";
import { ASKS, CLAUSE_END, QUOTATION } from "../../text/sentences";
import { withoutRetort } from "../courtesy";
import { HENCEFORTH, MAYBE, PROJECT, REMEMBER } from "../cues";
import { markdownSentencesOf } from "../markdown-sentences";
import { LISTS_RULES, ownWords } from "../own-words";
import { distinctiveTermsOf } from "../terms";

export interface Rule {
  text: string;
  kind: "conventions" | "decisions";
}

const CLAUSE_START = "(?:^|[,;:，；：] ?| [-–—] )(?:(?:and|but|so|please|just) |请|請)*";
const opening = (...forms: (RegExp | string)[]): RegExp =>
  new RegExp(`${CLAUSE_START}(?:${forms.map((form) => new RegExp(form).source).join("|")})`, "i");

export const STANDING = anyOf(/\bfrom now on\b/i, opening(HENCEFORTH.english, /in (?:the )?future,/, HENCEFORTH.chinese));

/** The forms that an explicit rule takes. The list is closed: whatever is said another way is for a model to learn. */
const FORMS = {
  standing: STANDING,
  absolute: opening(
    /always (?!(?:an?|the|happy|glad|good|nice|great)\b|\w+[^s]s\b|\w+ed\b)|never (?!mind|seen|\w+[^s]s\b|\w+ed\b)|don['’]?t ever|you (?:must|should) (?:always|never)/,
    /(?:whenever|every time) you .+, /,
    /永[远遠](?:不要|[别別])|始[终終]|[^，,]{0,12}一律|每次.+都要/,
  ),
  remembered: opening(/remember(?: that|[:,])|keep in mind|(?:rule|convention):/, REMEMBER.chinese, /(?:[规規][则則]|[约約]定)[:：]/),
  customary: opening(
    /we (?:always|never|only) (?!\w+ed\b|need|have|had|want|got|get|see)|we (?:don['’]?t |do not )?use |(?:we|I) prefer /,
    `in this ${PROJECT},? (?:we|use)|use .+ like we do`,
    /我[们們](?:都|只|不)?使?用|[统統]一使?用/,
  ),
  corrected: anyOf(
    /^(?:please )?(?:don['’]?t|do not|stop) us(?:e|ing) .+\buse /i,
    /^no\W+use .+(?:, not|instead of) /,
    /(?:不要|[别別])再?使?用.+[，,].*用/,
  ),
  decided: opening(/we(?:['’]ve| have)? (?:decided|agreed) (?:to|on|that|against|not)|decision:/, /我[们們][决決]定/),
};

const SUPPOSES = /^(?:if|unless|suppose)\b|^(?:如果|假如|若)/i;
/** "I click Save, but never get a reply" has the form of an order. */
const REPORTS = /^(?:I|we|they) (?!want|need|prefer|said|told|always|never).*\b(?:and|but) (?:always|never) /i;
const FOR_NOW = anyOf(MAYBE, /\b(?:yet|for now|right now|this time|today)\b|[暂暫][时時]|[这這]次|今天|再[说說]/);
const POINTS_ELSEWHERE = anyOf(
  new RegExp(String.raw`\b(?:this|these|those)\b(?! (?:${PROJECT}|team|machine))`, "i"),
  /\b(?:like|do|with|for|in|on|of|to) that\b|\bthat(?: way|\W*$)/,
  /\b(?:above(?=\W*$|[,;])|the (?:above|same|former|latter|following|(?:first|second|third|other|last) (?:one|option|approach|way))|your (?:recommendation|suggestion)|option \w\b)/,
  /[这這那](?![个個]?(?:项目|專案|項目|仓库|倉庫))|上面|上述/,
);
const PRONOUN = /\b(?:it|that|them|they)\b|它/i;
const REMINDER = new RegExp(String.raw`^(?:please )?(?:${REMEMBER.english})(?: that|[:,])? |^[请請]?${REMEMBER.chinese}[:：，,]?\s*`, "i");
/** Every rule has some of these, so they say nothing of its subject. */
export const FRAME = anyOf(
  new RegExp(
    String.raw`\b(?:${HENCEFORTH.english}|${REMEMBER.english}|in this ${PROJECT})\b|${HENCEFORTH.chinese}|${REMEMBER.chinese}`,
    "gi",
  ),
  /\b(?:in (?:the )?future|always|ever|us(?:e|ing)|prefer|only|must|decided|agreed)\b|永[远遠]|始[终終]|一律|我[们們]|[统統]一|[改使]?用|[都请請]/,
);
const LONGEST = 300;

/** The rules and corrections that a person typed in a message, and that make sense with nothing around them. */
export function rulesIn(message: string): Rule[] {
  return markdownSentencesOf(ownWords(message)).flatMap(({ text: said, heading, listed }): Rule[] => {
    if (said.length > LONGEST || /[:：]$/.test(said)) return [];
    // Words inside code or a quotation are not the speaker's own.
    const prose = said.replace(QUOTATION, "code_span");
    const bare = withoutRetort(prose);
    const isRule = (listed && LISTS_RULES.test(heading)) || Object.values(FORMS).some((form) => form.test(prose) || form.test(bare));
    if (!isRule || !isFirm(bare) || REPORTS.test(bare) || leans(bare.replace(REMINDER, ""))) return [];
    return [{ text: withoutRetort(said).replace(REMINDER, ""), kind: FORMS.decided.test(bare) ? "decisions" : "conventions" }];
  });
}

/** It is not asked, supposed or meant for the moment. */
export function isFirm(sentence: string): boolean {
  return !SUPPOSES.test(sentence) && !ASKS.test(sentence) && !FOR_NOW.test(sentence);
}

/** A pronoun is fine once the sentence has named something for it to stand for. */
function leans(prose: string): boolean {
  const [beforePronoun, ...rest] = prose.replace(/\b(decided|agreed|sure) that\b/i, "$1").split(PRONOUN);
  const { wanted, banned } = stanceOf(beforePronoun);
  return POINTS_ELSEWHERE.test(prose) || wanted.size + banned.size < (rest.length > 0 ? 2 : 1);
}

/** The terms of what a rule asks for, and of what it rules out. */
export interface Stance {
  wanted: Set<string>;
  banned: Set<string>;
}

export function stanceOf(text: string): Stance {
  const clauses = text.split(CLAUSE_END).map((clause) => clause.split(FORBIDS));
  const termsIn = (parts: string[]): Set<string> => distinctiveTermsOf(parts.join(" ").replace(FRAME, " "));
  return { wanted: termsIn(clauses.map(([asked]) => asked)), banned: termsIn(clauses.flatMap((parts) => parts.slice(1))) };
}
