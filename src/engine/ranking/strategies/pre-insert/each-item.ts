import { withoutStamp } from "../../../../api/entry";
import { indexedText, type Item } from "../../../index/item";

/** One after another, since a chat model takes one question at a time. */
export async function eachItem(items: Item[], change: (item: Item, text: string) => Item | Promise<Item>): Promise<Item[]> {
  const changed: Item[] = [];
  for (const item of items) changed.push(await change(item, indexedText(item)));
  return changed;
}

/** Makes these count once more in keyword search. */
export function withKeys(item: Item, keys: string[]): Item {
  return keys.length > 0 ? { ...item, keys: [item.keys, ...keys].filter(Boolean).join(" ") } : item;
}

/** The item as these parts of its text. One part leaves it as it is, with the vector that it has. Every part is found by its headings. */
export function inParts(item: Item, parts: string[]): Item[] {
  if (parts.length < 2) return [item];
  const headings = withoutStamp(item.entry.title).slice(0, 200);
  return parts.map((text) => withKeys({ ...item, text: text.trim() }, headings && !text.startsWith(headings) ? [headings] : []));
}
