import { blocksOf, markdown } from "./markdown-blocks";

export interface Section {
  /** This section's heading, after those above it. Empty before the first heading. */
  headings: string[];
  /** Line indexes: the heading, the first line under it, and the one after the last. */
  start: number;
  body: number;
  end: number;
  hasSubsections: boolean;
}

export interface Outline {
  sections: Section[];
  /** For each line, how deeply nested the block that starts there is. Lower is a better place to cut. */
  depths: Uint8Array;
  /** Lines where a top-level bullet starts, or the first block after a list. */
  bulletEdges: Set<number>;
}

export const INSIDE_BLOCK = 255;
const LONGEST_HEADING = 300;

export function outlineMarkdown(lines: string[], firstLine: number): Outline {
  const outline = emptyOutline(lines, firstLine);
  const open: { level: number; text: string }[] = [];
  let afterList = false;
  for (const { type, tag, level, start, end, content } of blocksOf(lines, firstLine)) {
    outline.depths[start] = Math.min(outline.depths[start], level);
    if ((type === "list_item_open" && level === 1) || (afterList && level === 0)) outline.bulletEdges.add(start);
    if (level > 0) continue;
    afterList = type.endsWith("_list_open");
    // A paragraph with a rule right under it parses as a heading, however long it is.
    if (type !== "heading_open" || content.length > LONGEST_HEADING) continue;

    const heading = { level: Number(tag[1]), text: plainHeading(content) };
    const previous = outline.sections[outline.sections.length - 1];
    previous.end = start;
    previous.hasSubsections = heading.level > (open.at(-1)?.level ?? Infinity);
    while (open.length > 0 && open[open.length - 1].level >= heading.level) open.pop();
    open.push(heading);
    outline.sections.push({
      headings: open.map(({ text }) => text).filter(Boolean),
      start,
      body: end,
      end: lines.length,
      hasSubsections: false,
    });
  }
  return outline;
}

/** YAML has no headings, and is best cut where it is least indented. */
export function outlineYaml(lines: string[]): Outline {
  const outline = emptyOutline(lines, 0);
  lines.forEach((line, at) => {
    if (line.trim()) outline.depths[at] = Math.min(line.search(/\S/), 20);
  });
  return outline;
}

function emptyOutline(lines: string[], start: number): Outline {
  return {
    sections: [{ headings: [], start, body: start, end: lines.length, hasSubsections: false }],
    depths: new Uint8Array(lines.length).fill(INSIDE_BLOCK),
    bulletEdges: new Set(),
  };
}

function plainHeading(source: string): string {
  const texts = (tokens: ReturnType<typeof markdown.parse>): string[] =>
    tokens.map(({ type, content }) =>
      type === "html_inline" && /^<(!--|\/|a\b|img\b)/.test(content) ? "" : type.endsWith("break") ? " " : content,
    );
  if (!/[*_`[<\\&\n]/.test(source)) return source.trim();
  const tokens: ReturnType<typeof markdown.parse> = [];
  markdown.inline.parse(source, markdown, {}, tokens);
  return texts(tokens).join("").trim();
}
