/** "One" is as often a pronoun, so each reader decides where it counts. */
const SPELLED = new Map(
  Object.entries({
    zero: 0,
    two: 2,
    three: 3,
    four: 4,
    five: 5,
    six: 6,
    seven: 7,
    eight: 8,
    nine: 9,
    ten: 10,
    eleven: 11,
    twelve: 12,
    fifteen: 15,
    twenty: 20,
    thirty: 30,
    forty: 40,
    fifty: 50,
    sixty: 60,
    ninety: 90,
  }),
);
export const NUMBER_WORD = [...SPELLED.keys()].join("|");

export const CHINESE_DIGITS = "一二三四五六七八九";
const DIGIT = `[${CHINESE_DIGITS}两]`;
const PLACES: Record<string, number> = { 十: 10, 百: 100 };
/** Up to 999, and never the end of a longer number. */
export const CHINESE_NUMERAL = String.raw`(?<![\d零十百千万])(?:${DIGIT}百(?:零${DIGIT}|${DIGIT}十${DIGIT}?)?|${DIGIT}?十${DIGIT}?|${DIGIT})`;

/** In digits. */
export function numberOf(count: string): string {
  if (SPELLED.has(count.toLowerCase())) return String(SPELLED.get(count.toLowerCase()));
  if (/\d/.test(count)) return count;
  const parts = Array.from(count.replaceAll("两", "二").matchAll(/([^零十百]?)([十百]|$)/g)).filter(([all]) => all);
  return String(parts.reduce((sum, [, digit, place]) => sum + (digit ? CHINESE_DIGITS.indexOf(digit) + 1 : 1) * (PLACES[place] ?? 1), 0));
}
