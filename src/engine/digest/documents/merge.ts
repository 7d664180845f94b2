import { splitLines } from "../../../platform/decode-text";
import { contentHash } from "../../../platform/hashes";
import { LISTED } from "../../../platform/markdown";
import { RECORDER } from "../../records/record-format";
import { readFrontMatter } from "../../store/front-matter";
import { outlineMarkdown, startsBlock } from "../../store/outline";
import { isByArchivist } from "../../store/parse-note";
import { firstField, frontMatterOfLines } from "../../text/fields";
import type { DocumentBlock } from "./document";

/** What we wrote in a file. Whatever else is found there is a person's. */
export interface Authorship {
  updates: number;
  /** The key and hash of each block, as last written. */
  blocks: [key: string, hash: string][];
  /** Hashes of earlier wordings, which an editor with the file open may yet save back. */
  past: string[];
  /** Keys of blocks that a person changed or removed. They never come back. */
  taken: string[];
}

export interface DocumentContent {
  fields: DocumentBlock[];
  blocks: DocumentBlock[];
}

export interface Merged {
  text: string;
  authorship: Authorship;
  hasTheirText: boolean;
}

const BOOKKEEPING = /^(last_updated|update_count|raw_sources|generated_by):/;
const MOST_PAST = 100;

export function blockHash(text: string): string {
  return contentHash(text.replace(/\s+/g, " ").trim()).slice(0, 10);
}

export function splitIntoBlocks(text: string): { fields: string[]; blocks: string[]; updates: number; isGenerated: boolean } {
  const lines = splitLines(text);
  const { fields, open, close } = readFrontMatter(lines);
  const outline = outlineMarkdown(lines, close + 1);
  const body = lines
    .map((line, at) => (at > close && startsBlock(outline, at) ? `\0${line}` : line))
    .filter((_, at) => at < open || at > close);
  const tidy = (pieces: string[]): string[] => pieces.map((piece) => piece.replace(/^\n+|\n\s*$/g, "")).filter((piece) => piece.trim());
  return {
    fields: tidy(
      lines
        .slice(open + 1, Math.max(close, 0))
        .join("\n")
        .split(/\n(?=[^\s-])/),
    ),
    blocks: tidy(body.join("\n").split("\0")),
    updates: Number(firstField(fields, "update_count")) || 0,
    isGenerated: isByArchivist(fields),
  };
}

/** Brings our statements up to date around whatever a person has added, changed or removed. */
export function merge(fresh: DocumentContent, current: string | undefined, known: Authorship | undefined): Merged {
  const found = splitIntoBlocks(current ?? "");
  const written = known?.blocks ?? [];
  const present = new Set([...found.fields, ...found.blocks].map(blockHash));
  // An older copy of the file lacks our later statements without anyone having removed them.
  const sawLatest = current !== undefined && (found.updates === known?.updates || found.updates === 0);
  const taken = new Set([...(known?.taken ?? []), ...written.filter(([, hash]) => sawLatest && !present.has(hash)).map(([key]) => key)]);
  const ours = new Map<string, string>([
    // In the latest copy, an earlier wording is one that a person has put back.
    ...(sawLatest ? [] : (known?.past ?? [])).map((hash) => [hash, ""] as const),
    ...[...fresh.fields, ...fresh.blocks].filter(({ key }) => !taken.has(key)).map(({ key, text }) => [blockHash(text), key] as const),
    ...written.map(([key, hash]) => [hash, key] as const),
  ]);

  const theirFields = found.fields.filter((text) => !BOOKKEEPING.test(text) && !ours.has(blockHash(text)));
  const fields = fresh.fields.filter(({ key }) => !taken.has(key) && !theirFields.some((text) => text.startsWith(`${key}:`)));
  const blocks = fresh.blocks.filter(({ key }) => !taken.has(key));
  // Each of their blocks stays after the nearest of ours that is still there.
  const theirsAfter = new Map<string | undefined, string[]>();
  let anchor: string | undefined;
  for (const text of found.blocks) {
    const key = ours.get(blockHash(text));
    if (key === undefined) theirsAfter.set(anchor, [...(theirsAfter.get(anchor) ?? []), text]);
    else if (blocks.some((block) => block.key === key)) anchor = key;
  }
  const body = [...(theirsAfter.get(undefined) ?? []), ...blocks.flatMap(({ key, text }) => [text, ...(theirsAfter.get(key) ?? [])])];

  const updates = Math.max(known?.updates ?? 0, found.updates) + 1;
  const header = [...fields.map(({ text }) => text), ...theirFields, `update_count: ${updates}`, `generated_by: ${RECORDER}`];
  const isItem = (text = ""): boolean => LISTED.test(text);
  const now = [...fields.filter(({ text }) => !BOOKKEEPING.test(text)), ...blocks].map(({ key, text }): [string, string] => [
    key,
    blockHash(text),
  ]);
  const replaced = written.filter(([key, hash]) => !taken.has(key) && !now.some(([, each]) => each === hash)).map(([, hash]) => hash);
  return {
    text: `${frontMatterOfLines(header)}${body.map((text, at) => `${isItem(text) && isItem(body[at - 1]) ? "" : "\n"}${text}\n`).join("")}`,
    authorship: { updates, blocks: now, past: [...(known?.past ?? []), ...replaced].slice(-MOST_PAST), taken: [...taken] },
    hasTheirText: theirsAfter.size + theirFields.length > 0,
  };
}
