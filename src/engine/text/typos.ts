import { distance } from "fastest-levenshtein";

const MOST_CHANGED_WORDS = 4;
const MOST_LENGTH_CHANGE = 16;
const WORD = /\p{N}+|\p{sc=Han}|[^\P{L}\p{sc=Han}]+/gu;
const CHANGES_THE_SENSE = /\p{N}|^(no|not|t|[零一二两三四五六七八九十百千万不没无非])$/u;

/** Whether two texts differ only in spelling, case, spacing or punctuation. Another number or another word makes another statement. */
export function differOnlyByTypos(one: string, other: string): boolean {
  if (Math.abs(one.length - other.length) > MOST_LENGTH_CHANGE + one.length / 20) return false;
  const [before, after] = [one, other].map((text) => text.toLowerCase().match(WORD) ?? []);
  const [removed, added] = [without(before, after), without(after, before)];
  if (removed.length + added.length > MOST_CHANGED_WORDS * 2 || [...removed, ...added].some((word) => CHANGES_THE_SENSE.test(word)))
    return false;
  // A doubled, missing or split word, or slips within words.
  return (
    isSlip(removed.join(""), added.join("")) ||
    (removed.length === added.length && removed.every((word, at) => word.length > 3 && isSlip(word, added[at])))
  );
}

function isSlip(one: string, other: string): boolean {
  return distance(one, other) <= 2 || /^(the|and)$/.test(one + other);
}

function without(words: string[], others: string[]): string[] {
  const spare = new Map<string, number>();
  for (const word of others) spare.set(word, (spare.get(word) ?? 0) + 1);
  return words.filter((word) => (spare.set(word, (spare.get(word) ?? 0) - 1).get(word) as number) < 0);
}
