import type { Source } from "../../api/archive";
import { toTheMinute } from "../../api/entry";
import type { Page } from "../../api/memory";
import { withoutFences } from "../../platform/markdown";
import { UNSPACED } from "../../platform/strings";
import type { CitedLines } from "./messages";

const MOST_LINES = 5;
const LINE_LENGTH = 420;
const WORD = new RegExp(String.raw`[${UNSPACED}]{2}|[\p{L}\p{N}_]{4,}`, "gu");

/** An event can run to pages, so this keeps the lines that share most words with `about`. `page` starts at the source's first line. */
export function citedLines({ text }: Pick<Page, "text">, { startLine, endLine }: Source, about: string): CitedLines {
  const words = [...new Set(about.toLowerCase().match(WORD))];
  const all = withoutFences(text)
    .split("\n")
    .map((each, at) => ({ line: startLine + at, text: each }))
    .filter((each) => each.line <= endLine && each.text.trim() !== "");
  const heading = /^#+ (.+)/.exec(all.at(0)?.text ?? "")?.[1];
  const scored = all.slice(heading ? 1 : 0).map((each) => ({ ...each, score: sharedBy(each.text, words) }));
  const best = scored.toSorted((one, other) => other.score - one.score).slice(0, MOST_LINES);
  const isShown = (each: (typeof best)[number]): boolean => scored.length <= MOST_LINES || each.score * 3 >= best[0].score;
  const lines = scored
    .filter((each) => best.includes(each) && isShown(each))
    .map(({ line, text }) => ({ line, text: nearest(text, words) }));
  return { heading: heading && toTheMinute(heading), lines, isPartial: lines.length < scored.length };
}

function sharedBy(text: string, words: string[]): number {
  const lowered = text.toLowerCase();
  return words.filter((word) => lowered.includes(word)).length;
}

/** The stretch of a long line that has most of the words. */
function nearest(text: string, words: string[]): string {
  if (text.length <= LINE_LENGTH) return text;
  const step = LINE_LENGTH / 4;
  const starts = Array.from({ length: Math.ceil((text.length - LINE_LENGTH) / step) + 1 }, (_, at) => at * step);
  const scores = starts.map((start) => sharedBy(text.slice(start, start + LINE_LENGTH), words));
  const start = starts[scores.indexOf(Math.max(...scores))];
  return `${start > 0 ? "…" : ""}${text.slice(start, start + LINE_LENGTH)}${start + LINE_LENGTH < text.length ? "…" : ""}`;
}
