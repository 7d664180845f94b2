import { withoutBullet } from "../platform/markdown";
import { EVIDENCE_LINES, PIN_MARK, type Entry } from "./entry";

const linkTo = (target: string): string => String.raw`\[((?:\\.|[^[\]\\\n]){0,200})\]\(${target}\)`;
const TO_RECORD = linkTo(String.raw`<?(?:[^\s()<>]{0,200}\/)?raw\/[^()\n]{1,500}`);
const TO_LINES = linkTo(String.raw`[^\s()#]{1,700}#L[\dL-]+`);
/** What is left of a link after retention: its label, and then this. */
export const RECORD_REMOVED = ", record removed";
/** A label is a time, a line or an agent, so a longer remark is a person's. */
const REMOVED = String.raw`[^\s,;()[]{1,100}(?: [^\s,;()[]{1,100})?${RECORD_REMOVED}`;
const [OF_RECORDS, OF_ANY_FILE] = [TO_RECORD, TO_LINES].map(
  (link) => new RegExp(String.raw` ?\((?:(?:${link}|${REMOVED})[,; ]{0,3}){1,50}\)`, "g"),
);
const LINK_INTO_RAW = new RegExp(TO_RECORD, "g");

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
  return withoutCitations(statement, { ofAnyFile: isListed }).replace(` ${PIN_MARK}`, "");
}
