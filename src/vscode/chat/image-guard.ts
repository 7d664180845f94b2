import { splitLines } from "../../platform/decode-text";
import { fenced } from "../../platform/markdown";

/** What may stand between the margin and a block's first character: indentation, quote marks, list markers and checkboxes. */
const MARGIN = /^(?:[ \t>*+\-\d.)]|\[[ xX]\] )*/;
const OPENER = /^((?:[ \t]*(?:>|[-*+] |\d+[.)] ))*[ \t]*)(`{3,}(?!.*`)|~{3,})(.*)$/;
const INDENTED = /^(?: {4}| {0,3}\t)/;
const LIST_ITEM = /^ {0,3}(?:[-*+]|\d+[.)])[ \t]/;
const TOKEN = /\\[!-/:-@[-`{-~]|(`+)(?!`).*?(?<!`)\1(?!`)|`+|~{3,}|[^]/gu;
const INDENTED_FENCE = "~".repeat(12);

interface Block {
  fence: string;
  /** The margin of its lines. */
  margin: RegExp;
  /** Whether a line without that margin ends it. */
  needsMargin: boolean;
}

/**
 * Lets a model's Markdown through, in pieces cut anywhere, so that code stays exact and no image loads.
 *
 * It does not rely on the renderer agreeing about what is code. Every block is fenced at the left margin, where nothing can contain it.
 * Outside those, no link definition is ever written, and after a `![` in a code span no `](` is until the paragraph ends.
 */
export class ImageGuard {
  private line = "";
  /** How much of that line's guarded form has been given out. */
  private given = 0;
  private block?: Block;
  private blankLines = 0;
  private imageIsOpen = false;
  private afterBlank = true;
  private inList = false;
  private afterReturn = false;

  push(piece: string): string {
    const text = this.afterReturn ? piece.replace(/^\n/, "") : piece;
    if (piece !== "") this.afterReturn = piece.endsWith("\r");
    const lines = splitLines(this.line + text);
    this.line = lines.pop() ?? "";
    const whole = lines.map((line) => this.finish(line)).join("");
    const start = this.block || this.isIndentedCode(this.line) ? "" : guardText(settledPart(this.line), this.imageIsOpen).text;
    const fresh = start.slice(this.given);
    this.given += fresh.length;
    return whole + fresh;
  }

  /** Closes what the model left open, so that whatever follows is not taken into it. */
  end(): string {
    const rest = this.line === "" ? "" : this.finish(this.line);
    this.line = "";
    return rest + this.close();
  }

  private finish(line: string): string {
    const guarded = this.block ? this.inBlock(line, this.block) : this.inText(line);
    const fresh = guarded.slice(this.given);
    this.given = 0;
    return fresh;
  }

  private inText(line: string): string {
    if (this.isIndentedCode(line)) return this.open({ fence: INDENTED_FENCE, margin: INDENTED, needsMargin: true }, "") + this.finish(line);
    const isBlank = /^[ \t]*$/.test(line);
    this.inList = LIST_ITEM.test(line) || (this.inList && !(this.afterBlank && /^\S/.test(line)));
    this.afterBlank = isBlank;
    const opener = OPENER.exec(line);
    if (opener) {
      const [, prefix, fence, info] = opener;
      const quotes = prefix.split(">").length - 1;
      const indent = prefix.replace(/^.*>/, "").length;
      const margin = new RegExp(`^(?:[ \\t]*>){${quotes}}[ \\t]{0,${indent}}`);
      const language = /^\s*([\w+#.-]*)/.exec(info)?.[1] ?? "";
      return (/[^\s>]/.test(prefix) ? `${prefix}\n` : "") + this.open({ fence, margin, needsMargin: quotes > 0 }, language);
    }
    const { text, imageIsOpen } = guardText(line, this.imageIsOpen);
    this.imageIsOpen = imageIsOpen && !isBlank;
    return `${text}\n`;
  }

  private inBlock(line: string, { fence, margin, needsMargin }: Block): string {
    if (margin === INDENTED && line === "") return (this.blankLines++, "");
    if (needsMargin && !margin.test(line)) return this.close() + this.inText(line);
    const code = line.replace(margin, "");
    // Renderers differ on what closes a block, so whatever might is made to.
    if (new RegExp(`^ {0,3}${fence}[~\`]*\\s*$`).test(code)) return this.close();
    const gap = "\n".repeat(this.blankLines);
    this.blankLines = 0;
    return `${gap}${code}\n`;
  }

  private isIndentedCode(line: string): boolean {
    return this.afterBlank && !this.inList && INDENTED.test(line) && line.trim() !== "";
  }

  private open(block: Block, language: string): string {
    this.block = block;
    this.imageIsOpen = false;
    return `\n${block.fence}${language}\n`;
  }

  private close(): string {
    const fence = this.block ? `${this.block.fence}\n${this.blankLines > 0 ? "\n" : ""}` : "";
    this.block = undefined;
    this.blankLines = 0;
    return fence;
  }
}

/** The start of an unfinished line that nothing to come can give another meaning. */
function settledPart(line: string): string {
  const margin = MARGIN.exec(line)?.[0].length ?? 0;
  const body = line.slice(margin);
  if (/^(?:$|```|~~~)/.test(body) || (body.startsWith("[") && !/\][^]/.test(body))) return "";
  // These marks depend on what follows them, and a backtick may yet be closed.
  const cut = line.replace(/[`~\\$\ud800-\udbff]+$/, "");
  const unclosed = [...cut.matchAll(TOKEN)].find(([token]) => /^`+$/.test(token));
  const settled = cut.slice(0, unclosed?.index);
  return settled === line ? line : settledPart(settled);
}

/** A backslash changes nothing that is shown, except that the mark after it is only a character. */
function guardText(line: string, wasOpen: boolean): { text: string; imageIsOpen: boolean } {
  const margin = MARGIN.exec(line)?.[0].length ?? 0;
  const mayDefine = !/^\[[^[\]\\`]*\](?!:)/.test(line.slice(margin));
  let [text, imageIsOpen] = ["", wasOpen];
  for (const { 0: token, 1: ticks, index } of line.matchAll(TOKEN)) {
    const opensImage = token.includes("![");
    if (ticks && (imageIsOpen || opensImage) && token.includes("](")) {
      // A whole image is safe only in a block.
      const code = token.slice(ticks.length, -ticks.length).replace(/^ (.*) $/, "$1");
      text += `\n\n${fenced(code)}\n\n\u200b`;
      imageIsOpen = false;
      continue;
    }
    const isLive =
      /^(?:`+|~{3,})$/.test(token) ||
      (token === "[" && (line[index - 1] === "!" || (index === margin && mayDefine))) ||
      (token === "(" && imageIsOpen && line[index - 1] === "]") ||
      (token === "<" && index === margin) ||
      (token === "$" && index === line.length - 1);
    text += isLive ? token.replace(/./g, "\\$&") : token;
    imageIsOpen ||= opensImage;
  }
  return { text, imageIsOpen };
}
