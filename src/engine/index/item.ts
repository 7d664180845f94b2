import { PIN_MARK, type Entry } from "../core/entry";
import { withoutCitations, withoutStamp } from "./bare-text";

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

/** Holds no path or date, so a moved note keeps its vectors. */
export function embeddingText({ entry, text: own }: Item): string {
  if (own !== undefined) return own;
  const [title, text] = [withoutStamp(entry.title), withoutCitations(entry.text).replace(` ${PIN_MARK}`, "")];
  return title && entry.title !== entry.text ? `${title}\n${text}` : text;
}

export function keywordText(item: Item): string {
  return item.keys ? `${embeddingText(item)}\n${item.keys}` : embeddingText(item);
}

/** Leaves out a date that is only the file's mtime, so that appending to a note does not change all its items. */
export function serialize(item: Item): string {
  return JSON.stringify(item.entry.undated ? { ...item, entry: { ...item.entry, timestamp: "" } } : item);
}
