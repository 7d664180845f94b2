import { distance } from "fastest-levenshtein";
import { negationsIn } from "../../text/negation";
import { CHINESE_DIGITS } from "../../text/numerals";
import { ENGLISH_STOP_WORDS } from "../../text/stop-words";

const MOST_CHANGED_WORDS = 4;
const MOST_LENGTH_CHANGE = 16;
const MOST_CHANGED_SHARE = 0.25;
const NEGATING_PREFIX = /^(un|in|im|de|a)$/;
const WORD = /\p{N}+|\p{sc=Han}|[^\P{L}\p{sc=Han}]+/gu;
/** The "t" is that of "don't", whatever stands for its apostrophe. */
const NUMBER_OR_T = new RegExp(String.raw`\p{N}|^[t${CHINESE_DIGITS}两零十百千万]$`, "u");

/** Whether two texts differ only in spelling, case, spacing or punctuation. Another number or another word makes another statement. */
export function differOnlyByTypos(one: string, other: string): boolean {
  if (Math.abs(one.length - other.length) > MOST_LENGTH_CHANGE + one.length / 20 || swapsTwoWords(one, other)) return false;
  const { removed, added } = changedWords(one, other);
  if (removed.length + added.length > MOST_CHANGED_WORDS * 2 || changesSense(one, other, [...removed, ...added])) return false;
  // A doubled, missing or split word, or slips within words.
  return (
    isSlip(removed.join(""), added.join("")) ||
    (removed.length === added.length && removed.every((word, at) => word.length > 3 && isSlip(word, added[at])))
  );
}

/** Whether most words are the same, or nearly all are kept and a remark is added, which in a short note may be half of it. */
export function keepsMostWords(was: string, now: string): boolean {
  const { removed, added, kept, isMostlySame } = changedWords(was, now);
  return isMostlySame || (kept > 0 && removed.length <= kept * MOST_CHANGED_SHARE && added.length <= kept);
}

/** Whether half of the shorter text's words are in the other. */
export function keepsHalfTheWords(was: string, now: string): boolean {
  const { removed, added, kept } = changedWords(was, now);
  return kept >= Math.max(1, Math.min(removed.length, added.length));
}

/** Whether a few words were added, dropped or shortened. One that takes the place of another may be the very correction. */
export function differOnlyInWording(one: string, other: string): boolean {
  if (swapsTwoWords(one, other)) return false;
  const { removed, added, isMostlySame } = changedWords(one, other);
  if (!isMostlySame || changesSense(one, other, [...removed, ...added])) return false;
  const isForm = (word: string, of: string): boolean =>
    Math.min(word.length, of.length) > 3 && (word.startsWith(of) || of.startsWith(word) || isSlip(word, of));
  const hasOwn = (words: string[], others: string[]): boolean =>
    words.some((word) => !ENGLISH_STOP_WORDS.has(word) && !others.some((each) => isForm(word, each)));
  return !hasOwn(removed, added) || !hasOwn(added, removed);
}

/** By a number or a negation. Words are cut too small to show every negation, and an underscore may be emphasis. */
function changesSense(one: string, other: string, changed: string[]): boolean {
  const [before, after] = [one, other].map((text) => negationsIn(text.replaceAll("_", " ")));
  return before !== after || changed.some((word) => NUMBER_OR_T.test(word) || negationsIn(word) > 0);
}

/** `isMostlySame` holds whatever the changed words do to the sense. */
function changedWords(one: string, other: string): { removed: string[]; added: string[]; kept: number; isMostlySame: boolean } {
  const [before, after] = [one, other].map(lowerCaseWordsOf);
  const [removed, added, total] = [without(before, after), without(after, before), before.length + after.length];
  const isMostlySame = total > 0 && removed.length + added.length <= total * MOST_CHANGED_SHARE;
  return { removed, added, kept: before.length - removed.length, isMostlySame };
}

/** As "tabs, not spaces" becomes "spaces, not tabs". Neighbours that change places are a slip. */
function swapsTwoWords(one: string, other: string): boolean {
  const [before, after] = [one, other].map(lowerCaseWordsOf);
  const [was, now] = [without(before, without(before, after)), without(after, without(after, before))];
  const moved = [...was.keys()].filter((at) => was[at] !== now[at]);
  return moved.length === 2 && moved[1] - moved[0] > 1;
}

function lowerCaseWordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

function isSlip(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  if (short.length > 3 && long.endsWith(short) && NEGATING_PREFIX.test(long.slice(0, -short.length))) return false;
  return distance(one, other) <= 2 || /^(the|and)$/.test(one + other);
}

function without(words: string[], others: string[]): string[] {
  const spare = new Map<string, number>();
  for (const word of others) spare.set(word, (spare.get(word) ?? 0) + 1);
  return words.filter((word) => (spare.set(word, (spare.get(word) ?? 0) - 1).get(word) as number) < 0);
}
