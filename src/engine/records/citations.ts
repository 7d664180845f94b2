import { posix } from "node:path";
import type { Source } from "../../api/archive";
import { citedTargetsIn, INTO_RAW, statementOf, withoutCitations } from "../../api/citations";
import type { Entry } from "../../api/entry";
import { linkedPath, splitLink } from "../../api/place";
import { hasScheme, splitNested, unescaped, withoutBullet } from "../../platform/markdown";
import { isAmongRecords } from "../../workspace/memory-folder";

const WAY_UP_TO_RECORD = new RegExp(String.raw`(?<=\]\(<?)(?:\.\.\/){1,50}(?=${INTO_RAW})`, "g");

/** The lines that a relative link in a file leads to. A link with no lines means the whole file. */
export function sourceOf(from: string, link: string): Source | undefined {
  const { target, startLine = 1, endLine = Infinity } = splitLink(link);
  if (!target || hasScheme(target)) return undefined;
  return { path: linkedPath(from, target), startLine, endLine };
}

export function isWholeFile({ endLine }: Source): boolean {
  return endLine === Infinity;
}

/** The records and digests that an entry links to. */
export function citationsOf({ path, links, layer }: Entry): Source[] {
  if (layer === "raw") return [];
  return links.flatMap((link) => sourceOf(path, link) ?? []).filter((cited) => isAmongRecords(cited.path));
}

/** The lines that the links in a statement of ours point to, from its text alone. */
export function citationsIn(path: string, text: string): Source[] {
  return citedTargetsIn(text).flatMap((link) => sourceOf(path, link) ?? []);
}

export function linesOverlap(one: Source, other: Source): boolean {
  return one.path === other.path && one.startLine <= other.endLine && other.startLine <= one.endLine;
}

export function overlapsAny(lines: Source, others: Source[]): boolean {
  return others.some((other) => linesOverlap(lines, other));
}

/** A lesson as it was before it was written as Markdown: its note's first paragraph, without links to records or escapes. */
export function firstParagraphOf(noteText: string): string {
  const [first] = withoutCitations(noteText)
    .trim()
    .split(/\n\s*\n/);
  return unescaped(first).replace(/\s+/g, " ");
}

/** What is nested under a statement is evidence for it. */
export function withoutEvidence(text: string): string {
  return splitNested(text)[0];
}

/** The sentence by which a lesson and its copies in digests and insights are known for one. */
export function claimOf({ layer, text }: Pick<Entry, "layer" | "text">): string {
  return firstParagraphOf(withoutBullet(statementOf({ layer, text: withoutEvidence(text) })));
}

/** Finds the lesson that a key finding or a digest's line is a copy of. */
export function originalAmong(lessons: Entry[]): (copy: Pick<Entry, "layer" | "text">) => Entry | undefined {
  const bySentence = new Map(lessons.map((lesson) => [firstParagraphOf(lesson.text), lesson]));
  bySentence.delete("");
  return (copy) => (bySentence.size > 0 ? bySentence.get(claimOf(copy)) : undefined);
}

/** A note's text for another folder, with its links to records still right. */
export function relinked(text: string, from: string, to: string): string {
  const way = posix.relative(`/${posix.dirname(to)}`, `/${posix.dirname(from)}`) || ".";
  return text.replace(WAY_UP_TO_RECORD, (up) => posix.join(way, up));
}
