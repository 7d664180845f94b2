import { nearness, type Closeness } from "../claims/claim";
import { conflictBetween } from "../claims/conflict-rules";
import { PLACE_FAMILIES, SETTING_FAMILY } from "../claims/lexicon";
import { quantitiesClash } from "../claims/quantities";
import { areOpposed, termsOnlyIn, type Reading } from "../claims/reading";
import { wordsIn } from "../claims/words";
import { countIn, dice } from "./overlap";

/** The share of their terms that two statements must have in common: when words are all there is, and at the very least. */
const BY_WORDS = 0.8;
const REWORDED_BY_WORDS = 0.85;
const AT_LEAST = 0.4;
/** When each has words that the other lacks, they are synonyms or another predicate, and only a much nearer vector tells which. */
const REWORDED_NEARNESS = 0.62;

/** How surely two statements are paraphrases, above 0, or else 0. Check `mustStayApart` too. */
export function paraphraseScore(one: Reading, other: Reading, closeness?: Closeness): number {
  const [shared, overlap] = [countIn(one.terms, other.terms), dice(one.terms, other.terms)];
  if (overlap === 1) return 3;
  if (overlap < AT_LEAST || shared < 2) return 0;
  const reworded = shared < Math.min(one.terms.size, other.terms.size);
  // One holds all of the other and more than as much again, so it says something more.
  if (!reworded && overlap < 2 / 3) return 0;
  const near = nearness(one, other, closeness);
  const alike =
    near === -Infinity
      ? overlap >= (reworded ? REWORDED_BY_WORDS : BY_WORDS) && shared >= 3
      : near >= (reworded ? REWORDED_NEARNESS : 0) || (overlap >= BY_WORDS && near >= 0);
  return alike && !fillOneFrame(one, other) ? overlap + Math.max(0, near) : 0;
}

/** The looser bar for two members of one group, which stops a chain of small steps from drifting to another fact. */
export function areRelated(one: Reading, other: Reading, closeness?: Closeness): boolean {
  return dice(one.terms, other.terms) >= AT_LEAST || nearness(one, other, closeness) >= 0;
}

/** A cosine cannot see a negation, a number or one swapped word, so the words have a veto. */
export function mustStayApart(one: Reading, other: Reading): boolean {
  if (areOpposed(one, other) || quantitiesClash(one.quantities, other.quantities)) return true;
  if (one.dates.length > 0 && other.dates.length > 0 && one.dates.join() !== other.dates.join()) return true;
  const [onlyOne, onlyOther] = [termsOnlyIn(one.terms, other.terms), termsOnlyIn(other.terms, one.terms)];
  if (onlyOne.some((term) => other.rejected.has(term)) || onlyOther.some((term) => one.rejected.has(term))) return true;
  if (onlyOne.some((term) => one.names.has(term)) && onlyOther.some((term) => other.names.has(term))) return true;
  if (
    onlyOne.some((term) => SETTING_FAMILY.has(term) && onlyOther.some((facing) => SETTING_FAMILY.get(facing) === SETTING_FAMILY.get(term)))
  )
    return true;
  if ([...onlyOne, ...onlyOther].some((term) => (SETTING_FAMILY.get(term) ?? Infinity) < PLACE_FAMILIES)) return true;
  if (onlyOne.length + onlyOther.length === 0 && swapRoles(one, other)) return true;
  return conflictBetween(one, other) !== undefined;
}

/** The same sentence with one stretch exchanged. A person who rephrases changes more than that. */
export function fillOneFrame(one: Reading, other: Reading): boolean {
  const frame = (own: Reading, facing: Reading): string =>
    [...own.terms]
      .map((term) => (facing.terms.has(term) ? term : "*"))
      .join(" ")
      .replace(/\*( \*)+/g, "*");
  const shape = frame(one, other);
  return shape === frame(other, one) && shape.split("*").length === 2;
}

/** "The gateway calls billing" and "Billing calls the gateway": the two ends change places around the same verb. */
function swapRoles(one: Reading, other: Reading): boolean {
  if (one.plain.length > 200 || [...one.terms].join() === [...other.terms].join()) return false;
  const [words, facing] = [one, other].map(({ plain }) =>
    wordsIn(plain)
      .map(({ lower }) => lower)
      .filter((word) => !/^(the|an?)$/.test(word)),
  );
  if (words.toSorted().join() !== facing.toSorted().join()) return false;
  while (words.length > 0 && words[0] === facing[0]) for (const list of [words, facing]) list.shift();
  while (words.length > 0 && words.at(-1) === facing.at(-1)) for (const list of [words, facing]) list.pop();
  const between = words.slice(words.indexOf(facing[facing.length - 1]) + 1, words.indexOf(facing[0]));
  return between.length > 0 && !/^(and|or|is|are|和|与|或|是)$/.test(between.join(" "));
}
