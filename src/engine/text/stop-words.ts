const ENGLISH = `a about again all also am an and any are aren as at be because been being both but by can could couldn d did didn do does
  doesn doing don each for from had has have having he her here hers herself him himself his how i if in into is isn it its itself just
  ll m me my myself no nor not of on or our ours ourselves re s she should so some such t than that the their theirs them themselves then
  there these they this those to too us ve very was wasn we were weren what when where which while who whom whose why will with would
  you your yours yourself`;

// Question words and particles, as the character pairs and single characters that Chinese is cut into.
const CHINESE = "什么 怎么 么样 如何 为什 哪里 哪个 哪些 多少 是什 是谁 是哪 我们 的 了 是 吗 呢 么 什 哪 谁 在 和";

export const ENGLISH_STOP_WORDS: ReadonlySet<string> = new Set(ENGLISH.split(/\s+/));
export const STOP_WORDS: ReadonlySet<string> = new Set([...ENGLISH_STOP_WORDS, ...CHINESE.split(" ")]);

/** Words that turn a statement into its opposite. */
export const NEGATORS =
  "not no never none nothing neither without cannot unable nobody 不 没 没有 未 无 无法 不能 不会 不要 不再 不是 并非 别 勿 从不 不用 不得 并不";

/** Finds them in running text, with the forms that are no word of their own or that a claim reads as an opposite. */
export const NEGATION = new RegExp(
  [...`${NEGATORS} nor 非 禁止 ない ません`.split(" ").map((word) => word.replace(/^\w+$/, "\\b$&\\b")), "n['’]t\\b"].join("|"),
  "gi",
);

export function negationsIn(text: string): number {
  return text.match(NEGATION)?.length ?? 0;
}
