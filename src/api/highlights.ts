import { escapeRegExp, UNSPACED_OR_KOREAN } from "../platform/strings";
import type { TextSpan } from "./search";

/** These scripts put no space between words. */
const FOUND_INSIDE_RUNS = new RegExp(`[${UNSPACED_OR_KOREAN}]`, "u");
const INSIDE_WORD = /^[\p{Ll}\p{Lu}]\p{Ll}$|^\p{Lu}\p{Lu}$|^\d\d$/u;

/** Where the words are in a text, as whole words or as parts of an identifier. */
export function highlightsIn(text: string, words: string[]): TextSpan[] {
  const choices = words.filter(Boolean).sort((a, b) => b.length - a.length);
  if (choices.length === 0) return [];
  const pattern = new RegExp(choices.map(escapeRegExp).join("|"), "giu");
  const splitsWord = (at: number): boolean => at > 0 && INSIDE_WORD.test(text.slice(at - 1, at + 1));
  return [...text.matchAll(pattern)]
    .filter(({ 0: word, index }) => FOUND_INSIDE_RUNS.test(word) || !(splitsWord(index) || splitsWord(index + word.length)))
    .map(({ 0: word, index }) => [index, index + word.length]);
}
