const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

export const NARRATION = anyOf(/\b(?:let me|let['’]s (?:check|see|look|try|start|run)|I['’]ll|I will|I['’]m going to|I need to|would you like|feel free)\b/, /让我|我来|我先|我将|接下来我/);
export const PLEASANTRY = /\b(?:ok(?:ay)?|yes|yeah|sure|thanks?|great|perfect|excellent|good|nice|right|sounds|looks|ahead|continue|proceed|done|hi|hello)\b|好的|谢谢|继续|可以|没问题/gi;
export const DEPENDENT = anyOf(/^(?:it|they|this|that|these|those)(?:['’]s| is| are| was| were| will| would| should| means| \w+s)\b(?<!tests)/, /^(?:它|这样|这是)/);
export const UNCERTAINTY = anyOf(/\b(?:not (?:sure|certain|clear)|unsure|unclear|uncertain|(?:could ?n[o']t|have ?n[o']t|unable to) (?:verif|confirm|reproduc|test)\w*|open question)\b/, /不确定|不清楚|尚不明确|有待验证|待确认|存疑/);
export const ACTION = anyOf(/^(?:todo|next step|follow-up)\b|\bstill (?:needs?|ha(?:s|ve)) to\b|\bremains to be done\b/, /待办|还需要|后续需要|下一步/);
export const DECISION = anyOf(/\b(?:we|I)(?:['’]ve| have)? (?:decided|chose|agreed|settled on)\b|^decision:|\bwe (?:moved|switched|migrated) (?:to|from)\b/, /决定|最终选择|改用/);
export const CONVENTION = anyOf(/\bwe (?:always|never)\b|\bby convention\b|\bthe convention is\b/, /约定|一律/);
export const ORDER = anyOf(/^(?:please )?(?:always|never)\b|\bfrom now on\b/, /以后都?|永远不要/);
export const CONCLUSION = anyOf(/\broot cause\b|\bcaused by\b|\bthe (?:problem|issue|bug|cause|reason|fix) (?:is|was)\b|\bturn(?:s|ed) out\b|\b(?:fail|crash|break|hang)\w* .*because\b/, /原因是|根因|是因为|导致|结论/);
export const SECTIONS: ["finding" | "uncertainty" | "action", RegExp][] = [
  ["uncertainty", /^\W*(?:open questions?|uncertainties|unknowns)\W*$|不确定点/i],
  ["action", /^\W*(?:next steps?|to-?dos?|remaining work|follow-ups?|action items)\W*$|后续建议|待办/i],
  ["finding", /^\W*(?:root cause|conclusions?|(?:key )?findings)\W*$|关键发现|结论/i],
];
