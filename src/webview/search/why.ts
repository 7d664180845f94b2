import { matchLabel } from "../../api/labels";
import { capitalised, clip } from "../../platform/strings";
import type { Card } from "../../vscode/panel/messages";

const MOST_WORDS = 4;
/** A path or an address is one word. */
const LONGEST_WORD = 28;

export function whyItMatched(match: NonNullable<Card["match"]>): string {
  const { matchedBy, matchedWords, standing, supersedes } = match;
  const lead = supersedes ? "Replaces an entry that matched" : capitalised(matchLabel(match) ?? "matched");
  if (standing) return lead;
  const words = matchedWords.slice(0, MOST_WORDS).map((word) => `“${clip(word, LONGEST_WORD)}”`);
  if (matchedWords.length > MOST_WORDS) words.push(`${matchedWords.length - MOST_WORDS} more`);
  const how = matchedBy
    .map((way) => (way === "meaning" ? "by meaning" : words.length > 0 ? `on ${words.join(", ")}` : "by keyword"))
    .join(" and ");
  return `${lead} ${how}`.trimEnd();
}
