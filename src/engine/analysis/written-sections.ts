import { INSIGHT_KINDS, INSIGHTS, type InsightKind } from "../../api/insights";
import { BOX, CHECKBOX, FENCE, LIST_MARK, LISTED, withoutBold, withoutLinks } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import type { WrittenPassage } from "./raw-record";

export type SectionKind = "task" | InsightKind;

const HEADINGS: [SectionKind | "reasoning", RegExp][] = [
  ["task", /^(tasks?( description)?|goals?|objectives?)$|^(任务|目标)/],
  ["reasoning", /^(reasoning|thinking|thought)|^思维过程|^思考/],
  ...INSIGHT_KINDS.map((kind): [InsightKind, RegExp] => [kind, INSIGHTS[kind].headings]),
];
const NO_PROSE = new RegExp(`^(?:${FENCE}|[|<])`);
const FROM_CODE_ON = new RegExp(String.raw`\n\s*${FENCE}[^]*`);
/** With the character before it, unless that ends a clause. */
const NEXT_ITEM = new RegExp(String.raw`([^\s:：.。;；])?\s*\n\s*${LIST_MARK}\s+`, "g");

/** Which of a reasoning record's known sections a passage is in. Reasoning is searchable only. */
export function sectionOf({ headings }: WrittenPassage): SectionKind | undefined {
  for (const heading of headings.toReversed()) {
    const words = heading.toLowerCase().replace(/^[^\p{L}]+|^[一二三四五六七八九十]+[、.]\s*|[\s:：]+$/gu, "");
    const kind = HEADINGS.find(([, pattern]) => pattern.test(words))?.[0];
    if (kind) return kind === "reasoning" ? undefined : kind;
  }
  return undefined;
}

/** Of the findings, the one under such a heading says how the work ended. */
export function isConcluding({ headings }: WrittenPassage): boolean {
  return /conclusion|结论/i.test(headings.at(-1) ?? "");
}

/** A passage as one line. Gives nothing for code, tables, lead-ins, ticked items and "None". */
export function passageStatementOf({ text }: WrittenPassage): string | undefined {
  if (NO_PROSE.test(text) || CHECKBOX.exec(text)?.[1].trim()) return undefined;
  const words = text
    .slice(0, 2000)
    .replace(FROM_CODE_ON, "")
    .replace(text.startsWith(">") ? /^>\s*/ : LISTED, "")
    .replace(BOX, "")
    .replace(NEXT_ITEM, (_, last?: string) => (last ? `${last}; ` : " "));
  const line = oneLine(withoutBold(withoutLinks(words)), 400);
  const isEmpty = !/\p{L}/u.test(line) || /^(none|n\/a|nothing|tbd|无|暂无)[.。]?$/i.test(line) || /[:：]$/.test(line);
  return isEmpty ? undefined : line;
}
