const CHANGED_TO = String.raw`(?:moved|switched|migrated|changed|reverted|renamed|(?:up|down)graded|raised|lowered|increased|reduced|bumped)(?: \S+){0,6} to`;
/** Not the "now" that a time is measured from or up to, nor a function of that name. */
const NOW = String.raw`from now on(?:wards?)?|(?<!\b(?:for|right|just|until|till|up to|by|before|from|between) )now(?!\(| and (?:then|again)\b)`;

/** Words by which a statement says that things are no longer as they were. It stands alone so that looking for them loads nothing else. */
export const CHANGE_CUE = new RegExp(
  String.raw`\b(?:${CHANGED_TO}|(?:moved|switched) away|stopped using|no longer|any ?more|${NOW})\b|改[用成为]|换成|[移换]到|不再`,
  "i",
);

export const MOVED = "(?:moved|switched|migrat(?:ed|ion)|ported|changed|(?:up|down)graded)";
export const DROPPED = "(?:dropped|removed|ditched|retired|abandoned|uninstalled|decommissioned|got rid of)";
export const WAS = "(?:is|are|was|were|ha(?:s|ve) been|got)(?: now)?";

/** Every sentence that gives something up has one of these words, and so have many that do not. */
export const DEPARTURE_CUE = new RegExp(
  String.raw`\b(?:${MOVED}|${DROPPED}|${WAS} gone|renamed|replace[ds]|superseded|swapped|stopped using|no longer|any ?more|now us(?:e|es|ing)|now instead)\b|迁移?到|[换改][成为用到]|[替取]代|替换|不再|[弃停]用|[移删]除|去掉`,
  "i",
);

/** A change that is planned, supposed or denied has not happened. */
export const NOT_YET =
  /\b(?:will|would|should|could|might|must|if|whether|maybe|plan\w*|want\w*|propos\w+|consider\w*|almost|nearly|once|when|unless|tried|(?:be|being|not|never|\w+n['’]t)(?: yet| been)* \w+ed(?: \S+){0,6} to)\b|['’]ll\b|计划|打算|准备|考虑|建议|如果|是否|将|应该|[没未]/i;

/** Opens a reason, which is no part of what a sentence is about. */
export const REASON = /\b(?:because|since|so)\b|因为|以便/i;
