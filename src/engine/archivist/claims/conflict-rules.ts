import { cosineOf, type Closeness } from "./claim";
import { RIVAL_FAMILY, SETTING_FAMILY } from "./lexicon";
import { quantitiesClash } from "./quantities";
import { areOpposed, termsOnlyIn, type Reading } from "./reading";

export type ConflictReason = "number" | "name" | "negation";

/** True of one moment only, so a later report that differs is news. */
const REPORT =
  /\b(?:took|ran|passed|failed|fixed|processed|found|finished|completed?|done|added|removed|deleted|wrote|spent|merged|closed|reviewed|measured|reached|scored|got|saw|was|were|so far|remain(?:s|ing)?|left|progress|today|yesterday|tonight|this (?:week|morning|run|time)|last (?:week|night|run)|there (?:is|are)|0 +(?:out )?of +0|0 +(?:\w+ ){0,2}(?:pass|fail)\w*)\b|完成|进度|耗时|用了|花了|处理了|修复了|通过了?|今天|今日|昨天|本周|本次|剩|累计|共|新增/i;
const HEDGED = /\?|\b(?:if|whether|maybe|perhaps|might|could|for example|e\.g|such as|also|too(?=\W*$)|either|option)\b|如果|是否|可能|例如|比如|也|还/i;
const ARTICLE = String.raw`(?: (?:now|still|always|only|the|an?))*\s*$`;
const CHOSEN = new RegExp(String.raw`(?:\b(?:us(?:e|es|ing)|prefers?|chose|picked|adopted|(?:mov|switch|migrat|chang|renam|standardi[sz])\w+(?: \S+){0,3} +(?:to|on))|用|选择|换成|改[成为]|[移换]到)${ARTICLE}`, "i");
const ASSIGNED = new RegExp(String.raw`(?:\b(?:is|be|called|named|set to|defaults? to|(?:stored|kept|saved|hosted|written|lives?|located|owned|maintained) (?:in|on|at|by|under))|=|是|为|叫|[放存]在)${ARTICLE}`, "i");
const MEANS = new RegExp(String.raw`(?:\b(?:with|by|via|in|on|to|are|every)|每|在)${ARTICLE}`, "i");
const SEVERAL = /\b(?:supports?|works?|compatible|tested|fails?|available|installed)\b|支持|兼容/i;
/** "Node 18 is supported": the number is part of the subject. */
const NUMBERED_SUBJECT = /^(?:the )?\S+ +0 +(?:\S+ )?(?:is|are|has|have|does|was|\w+s)\b/i;

export function conflictBetween(one: Reading, other: Reading, closeness?: Closeness): ConflictReason | undefined {
  const [onlyOne, onlyOther] = [termsOnlyIn(one.main, other.terms), termsOnlyIn(other.main, one.terms)];
  if (onlyOne.length + onlyOther.length > 4 || HEDGED.test(one.plain) || HEDGED.test(other.plain)) return undefined;
  const shared = one.main.size - onlyOne.length;
  const extra = [...onlyOne, ...onlyOther];
  const clash = quantitiesClash(one.quantities, other.quantities);
  if (areOpposed(one, other)) {
    const close = closeness !== undefined && (cosineOf(one, other) ?? 0) >= closeness.paraphraseCosine;
    const harmless = extra.every((term) => !SETTING_FAMILY.has(term) && [one, other].every(({ names, poles }) => !names.has(term) && !poles.has(term)));
    const spare = !harmless ? 0 : close && shared >= 3 ? 2 : shared >= 4 && extra.length === 1 ? 1 : 0;
    const deniesTheSame = [one, other].every(({ denied }) => denied === undefined || (one.terms.has(denied) && other.terms.has(denied)));
    const substantial = shared >= 2 || (shared === 1 && one.names.size > 0);
    return substantial && extra.length <= spare && deniesTheSame && !clash && one.dates.join() === other.dates.join() ? "negation" : undefined;
  }
  // Two things can both be unused, and two amounts both wrong.
  if (one.negated && other.negated) return undefined;
  if (clash) return extra.length === 0 && shared >= 1 && [one, other].every(statesASetting) ? "number" : undefined;
  return namesCompete(one, onlyOne, other, onlyOther, shared) ? "name" : undefined;
}

function statesASetting({ plain, dates }: Reading): boolean {
  return !REPORT.test(plain) && !NUMBERED_SUBJECT.test(plain) && !(dates.length > 0 && /^\W*0/.test(plain));
}

function namesCompete(one: Reading, onlyOne: string[], other: Reading, onlyOther: string[], shared: number): boolean {
  const [names, otherNames] = [onlyOne.filter((term) => one.names.has(term)), onlyOther.filter((term) => other.names.has(term))];
  if (names.length !== 1 || otherNames.length !== 1) return false;
  const [name, otherName] = [names[0], otherNames[0]];
  const leads = [one.names.get(name) ?? "", other.names.get(otherName) ?? ""];
  const follow = (...patterns: RegExp[]): boolean => leads.every((lead) => patterns.some((pattern) => pattern.test(lead)));
  const [rest, otherRest] = [onlyOne.filter((term) => term !== name), onlyOther.filter((term) => term !== otherName)];
  const rivals = (RIVAL_FAMILY.has(name) && RIVAL_FAMILY.get(name) === RIVAL_FAMILY.get(otherName)) || one.rejected.has(otherName) || other.rejected.has(name);
  if (rest.length + otherRest.length > 0) {
    // "We moved to pnpm" replaces npm for whatever it was used.
    const sweeping = shared === 0 && (rest.length === 0 || otherRest.length === 0) && leads.every((lead) => /^(?:we|the team|this project|我们)/i.test(lead));
    return rivals && sweeping && follow(CHOSEN) && ![...rest, ...otherRest].some((term) => SETTING_FAMILY.has(term));
  }
  if (SEVERAL.test(one.plain) || SETTING_FAMILY.has(name)) return false;
  if (rivals) return shared === 0 ? follow(CHOSEN) : follow(CHOSEN, ASSIGNED, MEANS);
  if (REPORT.test(one.plain) || REPORT.test(other.plain)) return false;
  return (shared >= 2 && follow(ASSIGNED)) || (shared >= 1 && follow(CHOSEN) && [one, other].every(({ plain }) => /^we\b.* (?:for|as) /i.test(plain)));
}
