import { tokenize } from "../../text/tokenizer";

// What any summary needs to tell a story, though no command or diff says it. Results and negations have checks of their own.
const NARRATION = new Set(
  tokenize(`user agent person session work goal task want ask request need try tried run ran rerun reran execute command test file code line value setting
  edit change update modify set make made use add create raise increase lower reduce replace find found show report cause due issue problem error
  fail failure pass succeed success successful successfully fix resolve solve end finish complete remain still now after before until once
  first last final finally later instead via yet never cannot without longer whether unclear unknown check investigate`).map(({ term }) => term),
);
const CHINESE_NARRATION = "用户想要求希望运行执命令测试文件修改将把从为到后前已经并且但因导致问题错误失败通过成功复解决最终再次重新仍然需不没有未无增加调整";
const HAN = /\p{sc=Han}/u;

/** The stems of a text. Chinese counts by character, since a pair may straddle two words that a summary puts apart. */
export function wordsOf(text: string): string[] {
  const tokens = tokenize(text).filter(({ term, kind }) => kind !== "stop" && kind !== "whole" && !(HAN.test(term) && [...term].length > 1));
  return [...new Set(tokens.map(({ term }) => term))];
}

/** The words that a statement must have taken from its sources. */
export function contentWordsOf(text: string): string[] {
  return wordsOf(text).filter((word) => !NARRATION.has(word) && !CHINESE_NARRATION.includes(word));
}
