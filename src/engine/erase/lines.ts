import { existsSync, readFileSync, rmSync } from "node:fs";
import { decodeText, splitLines } from "../core/decode-text";
import type { Source } from "../core/recall-api";
import { writeWhole } from "../core/whole-file";
import { readFrontMatter } from "../store/front-matter";
import type { Layout } from "../store/layout";
import { placeOf } from "../store/place";

/** Lines of several files, for a quick test of whether a range touches any. */
export class LineSet {
  private readonly lines = new Map<string, Set<number>>();

  constructor(ranges: Source[]) {
    for (const { path, startLine, endLine } of ranges) {
      const own = this.lines.get(path) ?? new Set<number>();
      for (let line = startLine; line <= endLine; line++) own.add(line);
      this.lines.set(path, own);
    }
  }

  get paths(): string[] {
    return [...this.lines.keys()];
  }

  touches({ path, startLine, endLine }: Source): boolean {
    const own = this.lines.get(path);
    if (!own) return false;
    if (endLine - startLine > own.size) return [...own].some((line) => line >= startLine && line <= endLine);
    for (let line = startLine; line <= endLine; line++) if (own.has(line)) return true;
    return false;
  }
}

export function linesOf(layout: Layout, path: string): string[] {
  const file = layout.fileOf(path);
  layout.assertContains(file);
  return existsSync(file) ? splitLines(decodeText(readFileSync(file))) : [];
}

/** `text` is in lower case. It is also found as JSON or a digest would have escaped it. */
export function matcherFor(text: string): (written: string) => boolean {
  const inJson = JSON.stringify(text).slice(1, -1);
  const forms = [text, inJson, inJson.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)];
  return (written) =>
    [written, written.replace(/\\(?=[!-/:-@[-`{-~])/g, "")].some((each) => forms.some((form) => each.toLowerCase().includes(form)));
}

export function matchingLines(path: string, lines: string[], text: string): Source[] {
  const [span, holds] = [text.split("\n").length, matcherFor(text)];
  return lines.flatMap((_, at) =>
    holds(lines.slice(at, at + span).join("\n")) ? { path, startLine: at + 1, endLine: Math.min(at + span, lines.length) } : [],
  );
}

/** The lines that the links in a generated statement point to. */
export function citedBy(layout: Layout, path: string, text: string): Source[] {
  return Array.from(text.matchAll(/\]\(([^\s()#]+)#L(\d+)(?:-L(\d+))?\)/g), ([, target, start, end]) => ({
    path: layout.pathOf(
      layout.fileOf(
        `${path}/../${target.replace(/(%[0-9A-F]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString())}`,
      ),
    ),
    startLine: Number(start),
    endLine: Number(end ?? start),
  }));
}

/** A record's lines are blanked and not removed, so that links to the rest still hold. A file with nothing left to say goes. */
export function deleteLines(layout: Layout, path: string, erased: LineSet): void {
  const file = layout.fileOf(path);
  const isRecord = placeOf(path).layer === "raw";
  const kept = decodeText(readFileSync(file))
    .split(/(?<=\n|\r(?!\n))/)
    .map((line, at) =>
      !erased.touches({ path, startLine: at + 1, endLine: at + 1 }) ? line : isRecord ? line.replace(/[^\r\n]+/, "") : "",
    );
  const body = kept.slice(readFrontMatter(kept.map((line) => line.trimEnd())).close + 1);
  const isEmpty = body.every((line) => line.trim() === "" || (isRecord && /^#+ /.test(line)));
  if (isEmpty && !/(^|\/)memory\.md$/i.test(path)) rmSync(file);
  else writeWhole(file, kept.join(""));
}
