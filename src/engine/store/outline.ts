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
  /** For each line that is a row of a table, the names of its columns. */
  columns: Map<number, string>;
  /** For each line of fenced source code, its language. */
  languages: (string | undefined)[];
}

export const INSIDE_BLOCK = 255;
const LONGEST_HEADING = 300;
/** As outliners such as Logseq write one. */
const BULLET_HEADING = /^\s*- +#{1,6}[ \t]/;
/** These fences hold prose, output or command lines, whose symbols say as much as their words. */
const NOT_SOURCE = /^(te?xt|plain(text)?|md|markdown|log|output|diff|patch|(ba|z|fi)?sh|shell.*|console|terminal)$/;

/** A bullet may be a heading only on a line that `isOutlined`: in a record or a digest it is one statement, whatever it starts with. */
export function outlineMarkdown(lines: string[], firstLine: number, isOutlined: (line: number) => boolean = () => false): Outline {
  const outline = emptyOutline(lines, firstLine);
  const open: { level: number; text: string; until: number }[] = [];
  const startSection = (start: number, body: number): void => {
    outline.sections[outline.sections.length - 1].end = start;
    const headings = open.map(({ text }) => text).filter(Boolean);
    outline.sections.push({ headings, start, body, end: lines.length, hasSubsections: false });
  };
  let [afterList, itemEnd, firstRow] = [false, 0, -1];
  for (const { type, tag, level, start, end, content, info } of blocksOf(lines, firstLine)) {
    const ended = open.findIndex(({ until }) => until <= start);
    if (ended >= 0) {
      open.length = ended;
      startSection(start, start);
    }
    if (type === "list_item_open") itemEnd = end;
    if (type === "table_open") firstRow = noteColumns(outline, lines, start, end);
    if (type === "fence") outline.languages.fill(sourceLanguageOf(info), start, end);
    // No cut parts a table's header from its first row.
    if (start !== firstRow) outline.depths[start] = Math.min(outline.depths[start], level);
    if ((type === "list_item_open" && level === 1) || (afterList && level === 0)) outline.bulletEdges.add(start);
    if (level === 0) afterList = type.endsWith("_list_open");
    // A paragraph with a rule right under it parses as a heading, however long it is.
    if (type !== "heading_open" || content.length > LONGEST_HEADING) continue;

    if (level > 0 && (!BULLET_HEADING.test(lines[start]) || !isOutlined(start))) continue;

    // In a nested bullet, it heads only what is under that bullet.
    const [rank, until] = level > 2 ? [6 + level, itemEnd] : [Number(tag[1]), Infinity];
    const heading = { level: rank, text: plainHeading(content), until };
    const previous = outline.sections[outline.sections.length - 1];
    previous.hasSubsections = heading.level > (open.at(-1)?.level ?? Infinity);
    while (open.length > 0 && open[open.length - 1].level >= heading.level) open.pop();
    open.push(heading);
    startSection(start, end);
  }
  return outline;
}

/** Whether a top-level block or bullet starts at a line. */
export function startsBlock({ depths, bulletEdges }: Outline, line: number): boolean {
  return depths[line] === 0 || bulletEdges.has(line);
}

function sourceLanguageOf(info: string): string | undefined {
  const name = /^\s*([a-z][\w+#-]{0,19})(?![\w+#-])/.exec(info.toLowerCase())?.[1];
  return name && !NOT_SOURCE.test(name) ? name : undefined;
}

/** Gives the line of the table's first row, or -1 if it has none. */
function noteColumns({ columns }: Outline, lines: string[], start: number, end: number): number {
  const names = plainHeading(
    lines[start]
      .replace(/^[\s>]*\|?/, "")
      .trimEnd()
      .replace(/\|$/, "")
      .replace(/\s+/g, " "),
  );
  const header = [...names].slice(0, LONGEST_HEADING).join("");
  const firstRow = start + 2;
  // A table may run on past the parser's window.
  for (let at = firstRow; at < end || lines[at]?.startsWith("|"); at++) columns.set(at, header);
  return firstRow < end ? firstRow : -1;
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
    columns: new Map(),
    languages: new Array<string | undefined>(lines.length),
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
