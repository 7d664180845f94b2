import { cosineOf, type Closeness } from "./claim";
import { conflictBetween } from "./conflict-rules";
import { SETTING_FAMILY } from "./lexicon";
import { quantitiesClash } from "./quantities";
import { areOpposed, termsOnlyIn, type Reading } from "./reading";

/** The share of their terms that two statements must have in common when words are all there is. */
const BY_WORDS = 0.8;
const WITH_VECTORS = 0.4;

/** How surely two statements are paraphrases, above 0, or else 0. Check `mustStayApart` too. */
export function likeness(one: Reading, other: Reading, closeness?: Closeness): number {
  const shared = one.terms.size - termsOnlyIn(one.terms, other.terms).length;
  const overlap = shared === 0 ? 0 : (2 * shared) / (one.terms.size + other.terms.size);
  if (overlap < WITH_VECTORS || (shared < 2 && overlap < 1)) return 0;
  if (overlap >= BY_WORDS) return 1 + overlap;
  const cosine = closeness && cosineOf(one, other);
  return closeness && cosine !== undefined && cosine >= closeness.paraphraseCosine ? cosine + overlap : 0;
}

/** A cosine cannot see a negation, a number or one swapped word, so the words have a veto. */
export function mustStayApart(one: Reading, other: Reading): boolean {
  if (areOpposed(one, other) || quantitiesClash(one.quantities, other.quantities)) return true;
  if (one.dates.length > 0 && other.dates.length > 0 && one.dates.join() !== other.dates.join()) return true;
  const [onlyOne, onlyOther] = [termsOnlyIn(one.terms, other.terms), termsOnlyIn(other.terms, one.terms)];
  if (onlyOne.some((term) => other.rejected.has(term)) || onlyOther.some((term) => one.rejected.has(term))) return true;
  if (onlyOne.some((term) => one.names.has(term)) && onlyOther.some((term) => other.names.has(term))) return true;
  if (onlyOne.some((term) => SETTING_FAMILY.has(term) && onlyOther.some((facing) => SETTING_FAMILY.get(facing) === SETTING_FAMILY.get(term)))) return true;
  return (onlyOne.length > 0 && onlyOther.length > 0 && fillOneFrame(one, other)) || conflictBetween(one, other) !== undefined;
}

/** The same sentence with one stretch exchanged. A person who rephrases changes more than that. */
function fillOneFrame(one: Reading, other: Reading): boolean {
  const frame = (own: Reading, facing: Reading): string => [...own.terms].map((term) => (facing.terms.has(term) ? term : "*")).join(" ").replace(/\*( \*)+/g, "*");
  const shape = frame(one, other);
  return shape === frame(other, one) && shape.split("*").length === 2;
}
