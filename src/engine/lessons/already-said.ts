import { findConflicts } from "../language/claims/conflicts";
import { stanceOf, type Stance } from "../language/claims/rules";
import { overlap, shareIn, subjectTerms, valuesDiffer } from "../language/terms";

const SAME = 0.85;

/** Whether the instructions say it. A lesson that replaces another is needed all the same, to retire that one. */
export function isInstructed({ text, replaces }: { text: string; replaces: unknown[] }, instructions: Stance[], least = SAME): boolean {
  const stance = stanceOf(text);
  return replaces.length === 0 && instructions.some((line) => holds(line, stance, least));
}

export interface Wording {
  text: string;
  stance?: Stance;
}

/**
 * Whether a new lesson says what an earlier one does. The person's rules must ask for the same things.
 * A model words things anew, so for its lessons it is enough that `least` of the terms are shared.
 */
export function repeats(later: Wording, earlier: Wording, least?: number): boolean {
  if (later.text === earlier.text) return true;
  if (least !== undefined && overlap(subjectTerms(later.text), subjectTerms(earlier.text)) < least) return false;
  const [now, before] = [later.stance ?? stanceOf(later.text), earlier.stance ?? stanceOf(earlier.text)];
  if (least === undefined && !(holds(now, before) && holds(before, now))) return false;
  // However many words they share, the opposite or another value is news.
  const isOpposed = reverses(now, before) && !holds(before, now);
  return !isOpposed && !valuesDiffer(later.text, earlier.text) && findConflicts([earlier, later]).length === 0;
}

/** Whether it asks for and rules out all that the other does. */
function holds(whole: Stance, part: Stance, least = SAME): boolean {
  return (["wanted", "banned"] as const).every((side) => part[side].size === 0 || shareIn(part[side], whole[side]) >= least);
}

/** An exception to a rule has more words than the rule, and does not reverse it. */
export function reverses(later: Stance, earlier: Stance): boolean {
  const undoes = (now: Set<string>, before: Set<string>): boolean => shareIn(now, before) === 1 && overlap(now, before) >= 0.7;
  return undoes(later.banned, earlier.wanted) || undoes(later.wanted, earlier.banned);
}
