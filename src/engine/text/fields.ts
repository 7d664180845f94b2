import { noteKindOf } from "../../api/entry";
import { splitAfterLineBreaks, splitLines } from "../../platform/decode-text";
import { parseJson } from "../../platform/json";

// Front matter as far as it can be read and written with no YAML parser, which a hook does not have.

/** Keys are in lower case. Every value is text, so that `id: 0123` and dates stay as written. */
export type Fields = Map<string, string[]>;

/** Claude Code, Hugo and Zola keep some keys one level down. */
export const NESTING = ["metadata", "params", "taxonomies"];
const KEY_LINE = /^\s*["']?([\p{L}\p{N}_$][\p{L}\p{N}_. -]{0,60})["']?(?:[:：]| ?=)(.*)$/u;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'`;
/** `#git #style` are tags, so after a bare value only a `#` with a space on each side opens a comment. */
const BEFORE_A_COMMENT = new RegExp(String.raw`^(?:(${QUOTED}|\[.*\]) +#|(?!["'[])(|.*? )# ).*`);
/** After a key. A formatter may spread it over several lines. */
const BRACKETED_LIST = /^([^\n:]{1,80}:)\s{1,80}(\[[^\][]{0,2000}\])/gm;
const LIST_ITEM = new RegExp(String.raw`\s*(?:${QUOTED})\s*(?=,|$)|[^,]+`, "g");
/** In order of trust, and without what parts their words, since tools write `date created`, `created_at` and `createdAt`. */
const DATE_KEYS = [
  /^timestamp$/,
  /^date$/,
  /^(date)?creat(ed|ion)(at|on|date|time)?$/,
  /^(date)?pub(lish(ed)?)?(at|date)?$/,
  /^(date|last)?(updated?|mod(ified)?)(at|on|date|time)?$/,
];

export interface Fences {
  /** The first line of content. */
  open: number;
  /** It is -1 when there is no front matter. */
  close: number;
  /** The lines between the two. */
  block: string[];
  isToml: boolean;
}

/** Where a file's front matter is. */
export function findFences(lines: string[]): Fences {
  const open = firstContentLine(lines);
  const isToml = lines[open]?.trimEnd() === "+++";
  const closing = isToml ? /^\+\+\+\s*$/ : /^---\s*(ya?ml)?\s*$/.test(lines[open] ?? "") && /^(---|\.\.\.)\s*$/;
  const close = closing ? lines.findIndex((line, at) => at > open && closing.test(line)) : -1;
  const block = lines.slice(open + 1, Math.max(close, 0));
  const firstField = block.find((line) => !/^\s*(#|$)/.test(line));
  // Prose between two horizontal rules is not front matter.
  const isProse = firstField === undefined ? block.some((line) => line.trim()) : !KEY_LINE.test(firstField);
  return isProse ? { open, close: -1, block: [], isToml } : { open, close, block, isToml };
}

/** Licence headers and linter switches often stand above front matter, as HTML comments. */
function firstContentLine(lines: string[]): number {
  let inComment = false;
  return lines.findIndex((line) => {
    if (!inComment && !line.trimStart().startsWith("<!--")) return line.trim() !== "";
    inComment = !line.includes("-->");
    return false;
  });
}

/** Plain lines and list items. */
export function plainFields(block: string[]): Fields {
  const fields: Fields = new Map();
  let values: string[] = [];
  let parent = { key: "", indent: Infinity, isOpen: false };
  const joined = block.join("\n").replace(BRACKETED_LIST, (_, key: string, list: string) => `${key} ${list.replaceAll("\n", " ")}`);
  for (const line of joined.split("\n")) {
    const [pair, item] = [KEY_LINE.exec(line), /^\s*- (.*)/.exec(line)];
    const value = (pair?.[2] ?? item?.[1] ?? "").trim().replace(BEFORE_A_COMMENT, "$1$2").trim();
    if (pair) {
      const [key, indent] = [pair[1].trim().toLowerCase(), line.search(/\S/)];
      values = [];
      if (indent <= parent.indent || !parent.isOpen) parent = { key, indent, isOpen: /^([|>][+-]?)?$/.test(value) };
      // An author's `name` is not the note's.
      if (indent === parent.indent || (NESTING.includes(parent.key) && !fields.has(key))) fields.set(key, values);
    }
    const isList = value.startsWith("[") && value.endsWith("]");
    const listed = isList ? (value.slice(1, -1).match(LIST_ITEM) ?? []).map((each) => each.replace(/^\s*\[+|\]+\s*$/g, "")) : [value];
    values.push(...listed.map((each) => unquoted(each.trim())).filter(Boolean));
  }
  return fields;
}

function unquoted(value: string): string {
  const text = value.startsWith('"') ? parseJson(value) : undefined;
  if (typeof text === "string") return text;
  return /^'.*'$/.test(value) ? value.slice(1, -1).replaceAll("''", "'") : value.replace(/^["']|["']$|^[|>][+-]?$/g, "");
}

export function firstField(fields: Fields, ...keys: string[]): string | undefined {
  return keys.map((key) => fields.get(key)?.[0]).find(Boolean);
}

/** A kind that we know is given by its folder's name, however it is spelled. */
export function kindIn(fields: Fields): string | undefined {
  const written = firstField(fields, "kind");
  return noteKindOf(written) ?? written;
}

export function listField(fields: Fields, key: string): string[] | undefined {
  return fields.get(key)?.flatMap((items) => items.split(", "));
}

export function isSet(fields: Fields, key: string): boolean {
  return !/^(false|no)(\s+#.*)?$/i.test(firstField(fields, key) ?? "no");
}

/** What may be the note's date, the most trusted first. */
export function declaredDates(fields: Fields): string[] {
  const keys = DATE_KEYS.flatMap((name) => [...fields.keys()].filter((key) => name.test(key.replace(/[ _-]/g, ""))));
  // A Zettelkasten's stamp has its time straight after the day.
  return keys.flatMap((key) => fields.get(key) ?? []).map((text) => text.replace(/^(20\d{6})(\d{4}|\d{6})$/, "$1T$2"));
}

/** Those of the front matter, and the hashtags in an entry's text, which is given without its code. */
export function tagsOf(fields: Fields, prose: string): string[] {
  const declared = ["tags", "tag", "keywords", "categories"]
    .flatMap((key) => fields.get(key) ?? [])
    .flatMap((tags) => tags.split(/\s*,\s*|\s+(?=#)/));
  const hashtags = prose.match(/(?<=^|\s)#\p{L}[\p{L}\p{N}_/-]*/gu) ?? [];
  return [...new Set([...declared.slice(0, 50), ...hashtags].map((tag) => tag.replace(/^#/, "").slice(0, 100)))].filter(Boolean);
}

/** The lines without one top-level key and all that is under it. */
export function withoutField(block: string[], key: string): string[] {
  let isOld = false;
  return block.filter((line) => {
    if (/^[^\s\]-]/.test(line)) isOld = line.split(/[:=]/)[0].trim().toLowerCase() === key;
    return !isOld;
  });
}

/** A list's items are texts, or groups of named texts. */
export type FieldValue = string | number | true | (string | object)[] | undefined;

/** A note's text with these top-level keys set, or removed where they have no value. Every other character stays. */
export function withFields(text: string, fields: Record<string, FieldValue>): string {
  const [lines, lineBreak] = [splitAfterLineBreaks(text), lineBreakOf(text)];
  const { open, close, isToml } = findFences(splitLines(text));
  if (close < 0) return yamlFields(fields).length > 0 ? `${frontMatter(fields)}\n`.replaceAll("\n", lineBreak) + text : text;
  let block = lines.slice(open + 1, close);
  for (const [key, value] of Object.entries(fields)) {
    const others = withoutField(block, key);
    const field = isToml && value !== undefined ? `${key} = ${JSON.stringify(value)}` : yamlField(key, value);
    // Git cannot merge lines that two branches add in one place, so each decision has a place of its own.
    const at = { pinned: 0, retracted: others.findIndex((line) => /^id\s*:/i.test(line)) + 1 }[key] ?? others.length;
    // In TOML, a key after a table's heading would be that table's.
    block = others.toSpliced(isToml ? 0 : at, 0, ...(field.match(/[^\n]+/g) ?? []).map((line) => line + lineBreak));
  }
  return [...lines.slice(0, open + 1), ...block, ...lines.slice(close)].join("");
}

/** A note's text with other words below its front matter. */
export function withBody(text: string, body: string): string {
  const head = splitAfterLineBreaks(text).slice(0, findFences(splitLines(text)).close + 1);
  return head.join("") + `${head.length > 0 ? "\n" : ""}${body}\n`.replaceAll("\n", lineBreakOf(text));
}

function lineBreakOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** Empty for a field that has no value. */
export function yamlField(key: string, value: FieldValue = []): string {
  if (!Array.isArray(value)) return `${key}: ${typeof value === "string" ? yamlText(value) : value}`;
  const items = value.map((item) => `  - ${typeof item === "string" ? yamlText(item) : yamlFields(item).join("\n    ")}`);
  return items.length > 0 ? [`${key}:`, ...items].join("\n") : "";
}

function yamlFields(fields: object): string[] {
  return Object.entries(fields).flatMap(([key, value]) => yamlField(key, value as FieldValue) || []);
}

/** A YAML value that any reader takes for this text. */
function yamlText(text: string): string {
  const isWord = /^[\p{L}\p{N}][\p{L}\p{N}_./+-]*(:\d[\d:+-]*)?$/u.test(text);
  return isWord && Number.isNaN(Number(text)) && !/^(true|false|null)$/i.test(text) ? text : JSON.stringify(text);
}

export function frontMatter(fields: Record<string, FieldValue>): string {
  return frontMatterOfLines(yamlFields(fields));
}

/** For lines that are YAML already. */
export function frontMatterOfLines(lines: string[]): string {
  return ["---", ...lines, "---", ""].join("\n");
}
