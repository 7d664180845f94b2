import MarkdownIt, { type Token } from "markdown-it";
import { BOX } from "../../platform/markdown";
import { cutAtSentenceEnds } from "../text/sentences";

export interface Sentence {
  /** On one line, without list markers and emphasis. Code keeps its backticks, and a link its label. */
  text: string;
  /** The heading above it, or the line that introduces its list, such as "Next steps:". */
  heading: string;
  listed: boolean;
  checkbox?: "open" | "done";
}

const LONGEST_TEXT = 100_000;
/** A line ends in a comma, or is full and ends in a word with no label after it. Rules' ids depend on this too. */
const WRAP = /\n(?:(?<=[,，、]\n)|(?<=[^\n]{50}\n)(?<=\w`?\n)(?![^\w`("\n]|[\w ]{1,25}:))/g;

const markdown = new MarkdownIt({ html: true });
// Underscores are far more often part of a name, as in __init__, than emphasis, and a backslash part of a path.
markdown.disable(["escape", "entity", "html_inline"]);

/** The prose of a Markdown text. Code blocks, tables, quotations and HTML are left out. */
export function markdownSentencesOf(source: string): Sentence[] {
  const sentences: Sentence[] = [];
  const tokens = markdown.parse(source.slice(0, LONGEST_TEXT), {});
  let [heading, lead, lists, quotes] = ["", "", 0, 0];
  tokens.forEach(({ type, nesting, children }, at) => {
    if (type.startsWith("list_item")) lists += nesting;
    if (type.startsWith("blockquote")) quotes += nesting;
    if (type !== "inline" || quotes > 0) return;
    const text = plainText(children ?? []);
    if (tokens[at - 1].type === "heading_open") [heading, lead] = [text, ""];
    if (tokens[at - 1].type !== "paragraph_open") return;
    for (const line of text.replace(WRAP, " ").trimEnd().split("\n")) {
      const box = BOX.exec(line);
      const checkbox = box ? (box[1] === " " ? "open" : "done") : undefined;
      const split = plainSentencesOf(line.replace(BOX, ""));
      for (const sentence of split)
        sentences.push({ text: sentence, heading: (lists > 0 && lead) || heading, listed: lists > 0, checkbox });
      if (lists === 0) lead = /[:：]$/.test(line) ? (split.at(-1) ?? "") : "";
    }
  });
  return sentences;
}

function plainText(tokens: Token[]): string {
  return tokens
    .map(({ type, content, markup }) => {
      if (type === "code_inline") return `\`${content}\``;
      if (type.endsWith("break")) return "\n";
      return type === "text" ? content : markup === "__" ? markup : "";
    })
    .join("");
}

function plainSentencesOf(line: string): string[] {
  const plain = cutAtSentenceEnds(line).map((sentence) =>
    sentence.replace(/\s+/g, " ").replace(/^[\p{Extended_Pictographic}\uFE0F•✓✗ ]+/u, ""),
  );
  return plain.map((sentence) => sentence.trim()).filter(Boolean);
}
