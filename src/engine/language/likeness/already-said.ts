import { escapeRegExp } from "../../../platform/strings";
import { findConflicts } from "./conflicts";
import { stanceOf, type Stance } from "../claims/rules";
import { distinctiveTermsOf } from "../terms";
import { valuesDiffer } from "./numbers";
import { overlap, shareIn } from "./overlap";

const SAME = 0.85;

/** Whether the instructions say it. A lesson that replaces another is needed all the same, to retire that one. */
export function isInstructed({ text, replaces }: { text: string; replaces: unknown[] }, instructions: Stance[], least = SAME): boolean {
  const stance = stanceOf(text);
  return replaces.length === 0 && instructions.some((line) => holds(line, stance, least));
}

/** A lesson that only says to run a command is said by any instruction that names it. A stance would lose its options and order. */
export function isCommandInstructed(command: string, instructions: string[]): boolean {
  return instructions.some((line) => namesCommand(line, command));
}

/** As whole words: `make clean-all` and `npm run build:docs` are other commands than their starts. */
export function namesCommand(text: string, command: string): boolean {
  return text.includes(command) && new RegExp(String.raw`(?<![\w-])${escapeRegExp(command)}(?![\w/-]|[.:]\w)`).test(text);
}

interface Wording {
  text: string;
  stance: Stance;
}

export function wordingOf(text: string): Wording {
  return { text, stance: stanceOf(text) };
}

/** Whether the person's new rule asks for the same things as an earlier one. */
export function repeatsRule(later: Wording, earlier: Wording): boolean {
  return (
    later.text === earlier.text || (holds(later.stance, earlier.stance) && holds(earlier.stance, later.stance) && !isNews(later, earlier))
  );
}

/** Whether a model's lesson says what an earlier one does. A model words things anew, so it is enough that `least` of the terms are shared. */
export function rewordsLesson(later: string, earlier: string, least: number): boolean {
  return (
    later === earlier ||
    (overlap(distinctiveTermsOf(later), distinctiveTermsOf(earlier)) >= least && !isNews(wordingOf(later), wordingOf(earlier)))
  );
}

/** However many words they share, the opposite or another value is news. */
function isNews(later: Wording, earlier: Wording): boolean {
  const isOpposed = reverses(later.stance, earlier.stance) && !holds(earlier.stance, later.stance);
  return isOpposed || valuesDiffer(later.text, earlier.text) || findConflicts([earlier, later]).length > 0;
}

/** Whether it asks for and rules out all that the other does. */
function holds(whole: Stance, part: Stance, least = SAME): boolean {
  return (["wanted", "banned"] as const).every((side) => part[side].size === 0 || shareIn(part[side], whole[side]) >= least);
}

/**
 * Whether it bans what the other wants, or the other way round. An exception has more words than the rule, and does not reverse it.
 * Another tool or amount is for `findConflicts`, and a sentence that lifts a rule and sets none for `takenBack`.
 */
export function reverses(later: Stance, earlier: Stance): boolean {
  const undoes = (now: Set<string>, before: Set<string>): boolean => shareIn(now, before) === 1 && overlap(now, before) >= 0.7;
  return undoes(later.banned, earlier.wanted) || undoes(later.wanted, earlier.banned);
}
