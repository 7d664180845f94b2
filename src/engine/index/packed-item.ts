import type { Entry, Layer, SourceType } from "../core/entry";
import type { Item } from "./item";

type Packed = [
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
export function packItem({ entry, ...derived }: Item): string {
  const { id, startLine, endLine, title, text, layer, sourceType, timestamp, hash, position, ...rest } = entry;
  const [date, others] = [entry.undated ? "" : timestamp, { ...rest, path: undefined }];
  return JSON.stringify([id, startLine, endLine, title, text, layer, sourceType, date, hash, position, others, derived] satisfies Packed);
}

export function unpackItem(packed: string, path: string): Item {
  const [id, startLine, endLine, title, text, layer, sourceType, timestamp, hash, position, rest, derived] = JSON.parse(packed) as Packed;
  return { entry: { id, path, startLine, endLine, title, text, layer, sourceType, timestamp, ...rest, hash, position }, ...derived };
}
