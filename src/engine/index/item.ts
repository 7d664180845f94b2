import type { Entry } from "../core/entry";

/** What the index holds. Pre-insert strategies make items from an entry, and every item points back to it. */
export interface Item {
  entry: Entry;
  /** More words for keyword search alone. */
  keys?: string;
}

/** Holds no path or date, so a moved note keeps its vectors. */
export function embeddingText({ entry }: Item): string {
  return entry.title && entry.title !== entry.text ? `${entry.title}\n${entry.text}` : entry.text;
}

export function keywordText(item: Item): string {
  return item.keys ? `${embeddingText(item)}\n${item.keys}` : embeddingText(item);
}
