import { anyOf } from "../shell/any-of";
import { NOT } from "../text/negation";

// The wordings that several readers look for. They stand alone so that looking for them loads nothing else.

const SWITCHED = "moved|switched|migrated|changed|(?:up|down)graded";
export const CHANGED = `(?:${SWITCHED}|reverted|renamed|raised|lowered|increased|reduced|bumped)`;
export const MOVED = `(?:${SWITCHED}|migration|ported)`;
export const USES = "(?:us(?:e|es|ing)|prefers?|chose|picked|adopted)";
/** Not the "now" that a time is measured from or up to, nor a function of that name. */
const NOW = String.raw`from now on(?:wards?)?|(?<!\b(?:for|right|just|until|till|up to|by|before|from|between) )now(?!\(| and (?:then|again)\b)`;

/** Words by which a statement says that things are no longer as they were. */
export const CHANGE_CUE = new RegExp(
  String.raw`\b(?:${CHANGED}(?: \S+){0,6} to|(?:moved|switched) away|stopped using|no longer|any ?more|${NOW})\b|改[用成为]|换成|[移换]到|不再`,
  "i",
);

export const DROPPED = "(?:dropped|removed|ditched|retired|abandoned|uninstalled|decommissioned|got rid of)";
export const WAS = "(?:is|are|was|were|ha(?:s|ve) been|got)(?: now)?";

/** Every sentence that gives something up has one of these words, and so have many that do not. */
export const DEPARTURE_CUE = new RegExp(
  String.raw`\b(?:${MOVED}|${DROPPED}|${WAS} gone|renamed|replace[ds]|superseded|swapped|stopped using|no longer|any ?more|now us(?:e|es|ing)|now instead)\b|迁移?到|[换改][成为用到]|[替取]代|替换|不再|[弃停]用|[移删]除|去掉`,
  "i",
);

export const MAYBE = /\b(?:maybe|perhaps|might)\b|可能|也[许許]/i;
export const SUPPOSED = anyOf(MAYBE, /\b(?:if|whether|could)\b|如果|是否/);
export const EXAMPLE = /\b(?:for example|e\.g|such as)\b|例如|比如/i;
export const NOT_DONE = String.raw`${NOT}(?: yet| been)* \w+ed`;

/** A change that is planned, supposed or denied has not happened. */
export const NOT_YET = anyOf(
  SUPPOSED,
  /\b(?:will|would|should|must|plan\w*|want\w*|propos\w+|consider\w*|almost|nearly|once|when|unless|tried)\b|['’]ll\b/,
  new RegExp(String.raw`\b(?:be(?:ing)? \w+ed|${NOT_DONE})(?: \S+){0,6} to\b`),
  /计划|打算|准备|考虑|建议|将|应该|[没未]/,
);

export const BECAUSE = "(?:because|since|so)";

/** Opens a reason, which is no part of what a sentence is about. */
export const REASON = new RegExp(String.raw`\b${BECAUSE}\b|因[为為]|以便`, "i");

/** The words that make a rule of an order, in English and in Chinese. */
export const HENCEFORTH = { english: "from now on|going forward", chinese: "以[后後]|今[后後]|[从從][现現]在(?:起|[开開]始)" };
export const REMEMBER = { english: "remember|keep in mind", chinese: "[记記]住" };
/** After "this", it points to nothing that was said before. */
export const PROJECT = "(?:project|repo|repository|codebase)";
