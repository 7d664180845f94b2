import { distinct, groupBy } from "../../platform/grouping";
import { withoutAddresses } from "../../platform/markdown";
import { UNSPACED_OR_KOREAN } from "../../platform/strings";
import { FILLER, termsOf } from "../language/terms";
import { isTelling, tokenize } from "../text/tokenizer";

/** The terms of one word as it was written. A path or an identifier has several, and still counts once. */
export type SubjectWord = string[];

/** What all coding work is made of. A large memory shows that these name no subject, and a young one cannot. */
const EVERYDAY = termsOf(
  `add change update fix remove delete create write read run use try check look see find keep start continue work break fail pass help
   test build lint commit push merge branch code file function error bug issue problem new old same other one all now first last next
   okay right wrong
   可以 如果 可能 不是 一个 一個 这个 這個 我們 然后 然後 现在 現在 应该 應該 觉得 覺得 使用 需要 看看 一下 问题 問題 修改`,
);
const CHARACTER_PAIR = new RegExp(`^[${UNSPACED_OR_KOREAN}]{2}$`, "u");

/** The words that can say what a text is about, repeats included. */
export function subjectWordsIn(text: string): SubjectWord[] {
  const tokens = tokenize(withoutAddresses(text)).filter(
    ({ term, kind }) => isTelling(kind) && /\p{L}{2}|\d{3}|\d\.\d/u.test(term) && !FILLER.has(term) && !EVERYDAY.has(term),
  );
  return Array.from(groupBy(tokens, ({ start }) => String(start)).values(), (own) => own.map(({ term }) => term));
}

/** Pairs of characters overlap, and half of them straddle two words. */
export function wordWeightOf([term]: SubjectWord): number {
  return CHARACTER_PAIR.test(term) ? 1 / 3 : 1;
}

/** How many different words there are. */
export function distinctWordCount(words: SubjectWord[]): number {
  return distinct(words, String).reduce((sum, word) => sum + wordWeightOf(word), 0);
}

export function isAmong(word: SubjectWord, terms: ReadonlySet<string>): boolean {
  return word.some((term) => terms.has(term));
}
