import { stanceOf, type Stance } from "../language/claims/rules";
import { overlap, shareIn } from "../language/terms";

const SAME = 0.85;

/** Whether the instructions say it. A lesson that replaces another is needed all the same, to retire that one. */
export function isInstructed({ text, replaces }: { text: string; replaces: unknown[] }, instructions: Stance[], least = SAME): boolean {
  const stance = stanceOf(text);
  return replaces.length === 0 && instructions.some((line) => holds(line, stance, least));
}

/** However many words they share, neither then repeats the other. */
export function areOpposed(one: string, other: string): boolean {
  const [later, earlier] = [stanceOf(one), stanceOf(other)];
  return reverses(later, earlier) && !holds(earlier, later);
}

/** Whether it asks for and rules out all that the other does. */
export function holds(whole: Stance, part: Stance, least = SAME): boolean {
  return (["wanted", "banned"] as const).every((side) => part[side].size === 0 || shareIn(part[side], whole[side]) >= least);
}

/** An exception to a rule has more words than the rule, and does not reverse it. */
export function reverses(later: Stance, earlier: Stance): boolean {
  const undoes = (now: Set<string>, before: Set<string>): boolean => shareIn(now, before) === 1 && overlap(now, before) >= 0.7;
  return undoes(later.banned, earlier.wanted) || undoes(later.wanted, earlier.banned);
}
