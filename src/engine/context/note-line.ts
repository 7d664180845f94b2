import { statementOf } from "../../api/citations";
import { TITLE_SEPARATOR, type MarkedEntry } from "../../api/entry";
import { tagged } from "../../api/labels";
import { BOX, FENCE, LIST_MARK } from "../../platform/markdown";
import { clip, oneLine } from "../../platform/strings";
import type { FileRecord } from "../index/manifest";
import { firstParagraphOf } from "../records/citations";
import { plainText } from "./plain";

const LIST_OR_CODE = new RegExp(String.raw`^\s*(?:${LIST_MARK}|${FENCE}|\|)`, "m");

interface Cut {
  longest?: number;
  /** Later entries of its note are left out. */
  hasMore?: boolean;
}

/** How an agent reads a lesson or note, from a hook or in a context. Either puts its own mark of a dispute before it. */
export function noteLine(entry: MarkedEntry, record: FileRecord | undefined, packages: string[] | undefined, cut: Cut = {}): string {
  const words = bareWordsOf(entry, record);
  const line = record?.lesson ? inPackages(words, packages) : headedLine(words, entry, cut);
  return tagged(isLaterSide(entry, record) ? ["this is the later side"] : [], line);
}

/** A lesson's files only call it up, but one from one package is none for the rest. */
export function inPackages(sentence: string, packages?: string[]): string {
  return packages ? `In ${packages.join(", ")}: ${sentence}` : sentence;
}

/** Any other note is its own words under its headings, and says where the rest is. */
function headedLine(body: string, entry: MarkedEntry, { longest = Infinity, hasMore }: Cut): string {
  const [label, keepsLines] = [labelOf(entry), LIST_OR_CODE.test(body) || entry.layer === "raw"];
  const text = `${label && `${label}:${body.search(LIST_OR_CODE) === 0 ? "\n" : " "}`}${keepsLines ? body : oneLine(body)}`;
  return `${clip(text, longest)}${text.length > longest || hasMore ? moreIn(entry) : ""}`;
}

/** Of a dispute, the side that names the other came after it. */
function isLaterSide({ disputedBy }: MarkedEntry, record: FileRecord | undefined): boolean {
  return disputedBy !== undefined && [record?.contradicts, record?.supersedes].some((ids) => ids?.includes(disputedBy));
}

/** With no label. They are what a personal copy holds, and so what it is known by. */
export function bareWordsOf(entry: MarkedEntry, record: FileRecord | undefined): string {
  if (record?.lesson) return firstParagraphOf(entry.text);
  return plainText({ ...entry, text: statementOf(entry) }).replace(BOX, "");
}

export function moreIn({ path, startLine }: MarkedEntry): string {
  return ` (more in ${path}:${startLine})`;
}

/** "Deploy on Fridays" may stand under "Do not", and a rule for one folder is none for the rest. */
function labelOf({ layer, document, title, files = [] }: MarkedEntry): string {
  if (layer !== "note") return "";
  const headings = title.split(TITLE_SEPARATOR).filter((heading, at) => !(document === "main" && at === 0 && /memory|记忆/i.test(heading)));
  return [files.length > 0 && `In ${clip(files.join(", "), 120)}`, ...headings.slice(-2)].filter(Boolean).join(TITLE_SEPARATOR);
}
