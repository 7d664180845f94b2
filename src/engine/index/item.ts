import { withoutCitations } from "../../api/citations";
import { headingsOver, withoutPinMark, type Entry, type Layer, type SourceType } from "../../api/entry";
import { withoutFences } from "../../platform/markdown";
import { unfencedMessage } from "../records/events/message";

/** What the index holds. Pre-insert strategies make items from an entry, and every item points back to it. */
export interface Item {
  entry: Entry;
  /** Indexed in place of the entry's own words. It is never shown. */
  text?: string;
  /** More words for keyword search alone. */
  keys?: string;
  keywords?: string[];
  entities?: string[];
  triples?: Triple[];
  /** From 0 to 1. */
  importance?: number;
  heat?: number;
  hints?: InsertHints;
}

export type Triple = [subject: string, relation: string, object: string];

export const TIERS = ["short", "mid", "long"] as const;
export type Tier = (typeof TIERS)[number];

/** With none of these, the structure decides. */
export interface InsertHints {
  tier?: Tier;
  /** Where there is no room, the lowest gives way first. */
  priority?: number;
  /** It is never pushed out, forgotten or merged away. */
  force?: boolean;
}

const HUMP = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})/gu;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/** The words that an item is found by. */
export function indexedText({ entry, text: own }: Item): string {
  if (own !== undefined) return own;
  const [title, text] = [headingsOver(entry), withoutPinMark(withoutCitations(entry.text))];
  return title ? `${title}\n${text}` : text;
}

/** Holds no path or date, so a moved note keeps its vectors. */
export function embeddingText(item: Item): string {
  const { entry, text: own } = item;
  if (own !== undefined || !entry.codeLanguage) return indexedText(item);
  return indexedText({ entry: { ...entry, text: `${entry.codeLanguage} ${codeWords(entry.text)}` } });
}

export function keywordText(item: Item): string {
  return item.keys ? `${indexedText(item)}\n${item.keys}` : indexedText(item);
}

type Serialized = [
  id: string,
  startLine: number,
  endLine: number,
  title: string,
  text: string,
  layer: Layer,
  sourceType: SourceType,
  timestamp: string,
  hash: string,
  position: number,
  rest: Pick<Entry, "tags" | "links">,
  derived: Omit<Item, "entry">,
];

/**
 * An item as it is stored: a third smaller without the usual keys and the path. A date that is only the file's mtime is left out
 * too, so that appending to a note does not make all its items look new.
 */
export function serialize({ entry, ...derived }: Item): string {
  const { id, startLine, endLine, title, text, layer, sourceType, timestamp, hash, position, ...rest } = entry;
  const [date, others] = [entry.undated ? "" : timestamp, { ...rest, path: undefined }];
  return JSON.stringify([
    id,
    startLine,
    endLine,
    title,
    text,
    layer,
    sourceType,
    date,
    hash,
    position,
    others,
    derived,
  ] satisfies Serialized);
}

export function deserialize(json: string, path: string): Item {
  const [id, startLine, endLine, title, text, layer, sourceType, timestamp, hash, position, rest, derived] = JSON.parse(json) as Serialized;
  return { entry: { id, path, startLine, endLine, title, text, layer, sourceType, timestamp, ...rest, hash, position }, ...derived };
}

/** An item's words without its headings. A recorded message comes out of its fence. */
export function bodyOf({ text, entry }: Item): string {
  return text ?? withoutCitations(unfencedMessage(entry.text) ?? entry.text);
}

/** Code as a model of prose reads it best: `def readFile(path_name):` gives "def read File path name". */
function codeWords(code: string): string {
  return withoutFences(code).replace(HUMP, " ").match(WORD)?.join(" ") ?? "";
}
