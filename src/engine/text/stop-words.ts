const ENGLISH = `a about again all also am an and any are aren as at be because been being both but by can could couldn d did didn do does
  doesn doing don each for from had has have having he her here hers herself him himself his how i if in into is isn it its itself just
  ll m me my myself no nor not of on or our ours ourselves re s she should so some such t than that the their theirs them themselves then
  there these they this those to too us ve very was wasn we were weren what when where which while who whom whose why will with would
  you your yours yourself`;

// Question words and particles, as the character pairs and single characters that Chinese is cut into.
const CHINESE = "什么 怎么 么样 如何 为什 哪里 哪个 哪些 多少 是什 是谁 是哪 我们 的 了 是 吗 呢 么 什 哪 谁 在 和";

export const ENGLISH_STOP_WORDS: ReadonlySet<string> = new Set(ENGLISH.split(/\s+/));
export const STOP_WORDS: ReadonlySet<string> = new Set([...ENGLISH_STOP_WORDS, ...CHINESE.split(" ")]);

/** Not stop words, since a search may turn on them, but never what a text is about. */
export const EMPTY_WORDS =
  "get got go went make made take thing way really actually please still also ever instead anything something everything";
