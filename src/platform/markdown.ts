// Markdown's marks, found and written without a parser, which a hook has no time to load.
// A string is the source of a pattern, to build others from.

import { oneLine } from "./strings";

export const FENCE = "(?:`{3,}|~{3,})";
/** A code block with its fences. One that is never closed runs to the end. */
export const FENCED_BLOCK = new RegExp(String.raw`^[ \t]*(${FENCE})[^]*?(^[ \t]*\1.*|(?![^]))`, "gm");
/** Tildes also adorn a heading in a log, so only a language may follow them. */
const FENCE_LINE = /^[ \t>]*(?:`{3,}[^`\n]*|~{3,}(?: ?[a-z][\w+#-]*)? *)$/gm;

/** A code block that nothing in the text can close. */
export function fenced(text: string, language = ""): string {
  const fence = backticksBeyond(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Captures the fence and its language. */
export const OPENS_CODE = /^\s*(`{3,}(?!`)(?!.*`)|~{3,}) *(\w*)/;
const OPENING_BLOCK = new RegExp(String.raw`${OPENS_CODE.source}[^\n]*(?:\n([^]*?))??(?:\n[ \t]*\1.*|$)`);

/** The parts of the code block that a text starts with, and what follows it. */
export function openingBlockOf(markdown: string): { language: string; code: string; rest: string } | undefined {
  const found = OPENING_BLOCK.exec(markdown);
  return found ? { language: found[2], code: found.at(3) ?? "", rest: markdown.slice(found[0].length) } : undefined;
}

/** The code stays, and each fence leaves an empty line. */
export function withoutFences(markdown: string): string {
  return markdown.replace(FENCE_LINE, "");
}

/** What a note says in words, to name it by. One that is only code is named by that. */
export function proseOf(markdown: string): string {
  return markdown.replace(FENCED_BLOCK, "").trim() || withoutFences(markdown);
}

/** Captures its backticks, and what is between them. */
export const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const SPAN_OR_TICK = new RegExp(`${CODE_SPAN.source}|${/(?<=[^\s`])`+|(?<!`)`+(?=[^\s`])/.source}`, "g");

export function codeSpan(text: string, longest?: number): string {
  const line = text.length > (longest ?? Infinity) || /\p{Cc}/u.test(text) ? oneLine(text, longest) : text;
  const [ticks, pad] = [backticksBeyond(line, 1), /^`|`$|^$/.test(line) ? " " : ""];
  return ticks + pad + line + pad + ticks;
}

export function codeSpansIn(line: string): string[] {
  return Array.from(line.matchAll(CODE_SPAN), ([, , code]) => code.replace(/^ (.*) $/, "$1"));
}

/** For where code cannot be shown as code. A span that was cut short loses its backtick too, but one between spaces is meant. */
export function withoutTicks(text: string): string {
  return text.replace(SPAN_OR_TICK, "$2");
}

function backticksBeyond(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

/** All that a backslash can escape. */
export const PUNCTUATION = "[!-/:-@[-`{-~]";
/** Only of a sign that would be a mark there. Other backslashes are meant, as in `C:\.config` and `\$HOME`. */
const ESCAPE = /\\(?:[\\`*_[\]<>#|~&!]|(?<![^\s[]\\)[-+=]|(?<=\d\\)[.)](?= ))/;
const CODE_OR_ESCAPE = new RegExp(`${CODE_SPAN.source}|${ESCAPE.source}`, "g");

/** One line in which code spans are the only markup. It is safe at the start of a bullet or a heading. */
export function inline(text: string): string {
  const line = oneLine(text);
  const escape = (words: string): string => words.replace(/[\\`*[\]<~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
  let [result, end] = ["", 0];
  for (const { 0: span, index } of line.matchAll(CODE_SPAN)) {
    result += escape(line.slice(end, index)) + span;
    end = index + span.length;
  }
  return (result + escape(line.slice(end))).replace(/^[#>+=-]/, "\\$&").replace(/^(\d+)([.)])(?= )/, "$1\\$2");
}

/** Undoes `inline`. */
export function unescaped(markdown: string): string {
  return markdown.replace(CODE_OR_ESCAPE, (found, ticks?: string) => (ticks ? found : found[1]));
}

/** Changes the prose alone. Code blocks and spans stay as they are, and escaped signs come back as plain ones. */
export function withProseChanged(markdown: string, change: (prose: string) => string): string {
  const kept: string[] = [];
  // They are set aside under a character that Markdown does not allow.
  const setAside = (each: string): string => `\0${kept.push(each) - 1}\0`;
  const prose = markdown
    .replaceAll("\0", "")
    .replace(FENCED_BLOCK, setAside)
    .replace(CODE_OR_ESCAPE, (found, ticks?: string) => setAside(ticks ? found : found[1]));
  return change(prose).replace(/\0(\d+)\0/g, (_, at: string) => kept[Number(at)]);
}

const BULLET = "[-*+]";
export const LIST_MARK = String.raw`(?:${BULLET}|\d{1,9}[.)])`;
/** Opens the text of a task after its list mark, and captures its own mark. */
export const BOX = /^\[([ xX])\](?:\s+|$)/;
/** Opens a task, and captures its mark. */
export const CHECKBOX = new RegExp(`^${LIST_MARK} +${BOX.source.slice(1)}`);
/** Opens an item that has no number. */
export const BULLETED = new RegExp(`^${BULLET} +`);
/** Opens any item. */
export const LISTED = new RegExp(`^${LIST_MARK} +`);
/** Opens any line of a list or a quotation. */
export const LINE_MARK = new RegExp(String.raw`^[ \t]*(?:${LIST_MARK}|>)[ \t]+`, "gm");
const NESTED_ITEM = new RegExp(String.raw`\n[ \t]+(?=${LIST_MARK} )`);

/** A number stays, since it may be part of what is said, unless a checkbox follows. */
export function withoutBullet(text: string): string {
  return text.replace(CHECKBOX.test(text) ? CHECKBOX : BULLETED, "");
}

/** An item's own text, and then each item under it. */
export function splitNested(item: string): string[] {
  return item.split(NESTED_ITEM);
}

/** A link with such a target. Captures its label. */
export function linkTo(target: string): string {
  return String.raw`\[((?:\\.|[^[\]\\\n]){0,200})\]\(${target}\)`;
}

const LINK = new RegExp(String.raw`(?<!\\)!?${linkTo(String.raw`(<[^<>\n]{1,700}>|[^\s()]{1,700})(?: "[^"\n]{0,200}")?`)}`, "g");
const INDEX_OR_SUM = /^\d+$| [-+*/%<>=]+ /;

/** Each link and image becomes its label, or what `shown` makes of it. */
export function withoutLinks(markdown: string, shown = (label: string, _target: string, _link: string): string => label): string {
  return markdown.replace(LINK, (link, label: string, target: string, at: number) => {
    const isWorded = (/^[A-Z]/.test(target) || label.includes(" ")) && !INDEX_OR_SUM.test(label);
    // It names an address or a file, or reads as words. After a name it takes more, so that `handlers[kind](event.data)` stays code.
    const isLink = /[\w\])]/.test(markdown.charAt(at - 1)) ? /[/#]/.test(target) : /[/#.:]/.test(target) || isWorded;
    return isLink ? shown(label, target, link) : link;
  });
}

/** Of Markdown and wiki links, as written. */
export function linkTargetsIn(prose: string): string[] {
  const links = prose.matchAll(/\[\[([^[\]|\n]+)(?:\|[^[\]\n]*)?\]\]|\]\(\s*(?:<([^<>\n]+)>|([^\s()]+))/g);
  return [...new Set(Array.from(links, ([, wiki, bracketed, plain]) => (wiki ?? bracketed ?? plain).trim()))];
}

/** Such a target is no file, unlike `C:/a.ts` and `Makefile:12`. */
export function hasScheme(target: string): boolean {
  return /^[a-z][a-z\d+-]+:(?![\d:-]+$)/i.test(target);
}

/** Only those of the web: `postgres://db/shop` names something of the project's. */
export function withoutAddresses(text: string): string {
  return text.replace(/\bhttps?:\/\/\S+/g, " ");
}

/** Without the quotes and punctuation that follow them in a sentence. */
export function addressesIn(text: string): string[] {
  return Array.from(text.matchAll(/\bhttps?:\/\/[^\s`"')]+[^\s`"').,;]/g), ([address]) => address);
}

/** The stars of a glob or a power stay. */
export function withoutBold(markdown: string): string {
  return markdown.replace(/(?<![\w/\\])\*\*([^\s/*](?:[^*\n]|\*(?!\*)){0,300})(?<!\s)\*\*/g, "$1");
}

/** Where tags and links count. */
export function outsideCode(text: string): string {
  return text.replace(FENCED_BLOCK, " ").replace(CODE_SPAN, " ");
}
