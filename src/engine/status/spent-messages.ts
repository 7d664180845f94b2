import type { Source } from "../../api/archive";
import { linesOverlap } from "../records/citations";
import type { Withdrawn } from "./withdrawn";

/** Whether a message would bring back a lesson that holds no longer. The rest of what a retired one came from still says what happened. */
export function isSpent(message: Source, text: string, { behindNotes, behindRetired, rules }: Omit<Withdrawn, "entries">): boolean {
  const isAmong = (all: Source[]): boolean => all.some((lines) => linesOverlap(lines, message));
  return isAmong(behindNotes) || (isAmong(behindRetired) && isOnlyRules(text, rules));
}

/** Whether a message says nothing besides these quotations of the person's. A rule is quoted without its lead-in, such as "Remember that". */
export function isOnlyRules(message: string, quotes: string[]): boolean {
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const sentencesOf = (text: string): string[] =>
    text
      .split(/[.!?](?:\s|$)|[。！？\n]/)
      .map(bare)
      .filter(Boolean);
  const [said, rules] = [sentencesOf(message.replace(/^.{0,40}[:：]$/gm, "")), quotes.flatMap(sentencesOf)];
  const isRule = (sentence: string): boolean => rules.some((rule) => sentence.endsWith(rule) && rule.length * 2 >= sentence.length);
  return said.length > 0 && said.every(isRule);
}
