import { inline, linkTo, LISTED, proseOf, splitNested, withoutBullet } from "../platform/markdown";
import type { Source } from "./archive";
import { EVIDENCE_LINES, withoutPinMark, type Entry } from "./entry";

/** How the target of a link to a record starts. */
export const INTO_RAW = String.raw`(?:[^\s()<>]{0,200}\/)?raw\/`;
const TO_RECORD = linkTo(String.raw`<?${INTO_RAW}[^()\n]{1,500}`);
const LINES = String.raw`[^\s()#]{1,700}#L[\dL-]+`;
/** What is left of a link after retention: its label, and then this. */
export const RECORD_REMOVED = ", record removed";
/** A label is a time, a line or an agent, so a longer remark is a person's. */
const REMOVED = String.raw`[^\s,;()[]{1,100}(?: [^\s,;()[]{1,100})?${RECORD_REMOVED}`;
const [OF_RECORDS, OF_ANY_FILE] = [TO_RECORD, linkTo(LINES)].map(
  (link) => new RegExp(String.raw` ?\((?:(?:${link}|${REMOVED})[,; ]{0,3}){1,50}\)`, "g"),
);
const LINK_INTO_RAW = new RegExp(TO_RECORD, "g");
const CITED_LINES = new RegExp(String.raw`\]\((${LINES})\)`, "g");
/** How a chat's answer cites the notes that it was given: `[1]` or `[2, 3]`. */
export const CITED_NUMBERS = /\[[\d, ]+\]/g;

/** `path` is relative to the file that cites. */
export function citation(label: string, { path, startLine, endLine }: Source): string {
  const target = path.replace(/[^\p{L}\p{N}/._-]/gu, (character) =>
    [...Buffer.from(character)].map((byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`).join(""),
  );
  return `[${inline(label)}](${target}#L${startLine}${endLine > startLine ? `-L${endLine}` : ""})`;
}

export function removedCitation(label: string): string {
  return inline(label) + RECORD_REMOVED;
}

/** The targets of the links that name lines. */
export function citedTargetsIn(text: string): string[] {
  return Array.from(text.matchAll(CITED_LINES), ([, target]) => target);
}

/**
 * A statement without its links to records, whose paths name agents and branches that it is not about.
 * `ofAnyFile` is for digests and insights, which also cite notes. In a note, such a link is its author's.
 */
export function withoutCitations(text: string, { ofAnyFile = false } = {}): string {
  if (!ofAnyFile && !text.includes("raw/") && !text.includes(RECORD_REMOVED)) return text;
  return text.replace(ofAnyFile ? OF_ANY_FILE : OF_RECORDS, "").replace(LINK_INTO_RAW, "$1");
}

/** What an entry says, without its links to local evidence, and without what a digest or insight puts around a statement. */
export function statementOf({ layer, text }: Pick<Entry, "layer" | "text">): string {
  const isListed = layer === "digest" || layer === "insights";
  const statement = isListed ? withoutBullet(text.replace(EVIDENCE_LINES, "")) : text;
  return withoutPinMark(withoutCitations(statement, { ofAnyFile: isListed }));
}

/** Its statement without a bullet or any code that it quotes. */
export function proseStatementOf({ layer, text }: Pick<Entry, "layer" | "text">): string {
  return withoutBullet(statementOf({ layer, text: proseOf(text) })).trim();
}

/** The two statements of a contradiction, each with its citations. Other entries have none. */
export function sidesIn({ document, text }: Pick<Entry, "document" | "text">): string[] {
  const nested = document === "contradictions" ? splitNested(text).slice(1) : [];
  const sides = nested.map((item) => item.replace(LISTED, "").split("\n", 1)[0]).filter((line) => citedTargetsIn(line).length > 0);
  return sides.length === 2 ? sides : [];
}
