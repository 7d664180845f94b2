import type { Footprint } from "../core/api";
import type { Parts } from "../parts";

/** Reads every item, so it is for a benchmark and not for a status. */
export async function footprintOf({ profiles, meaning }: Parts): Promise<Footprint> {
  const holdings = await profiles.stored();
  const { table, postings } = holdings.collection;
  const { bytes, renumbered } = table.encode();
  const slots = table.living();
  const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? "");
  const text = slots.map((slot) => table.item(slot)).reduce((sum, item) => sum + bytesOf(item.entry.text) + bytesOf(item.text), 0);
  // A vector takes a byte a dimension, and equal texts share one.
  const vectors = meaning.dimensions() * new Set(slots.map((slot) => table.columns.vectorKey[slot])).size;
  const index = postings.encode(renumbered).length + (holdings.added.length > 0 ? bytesOf(holdings.save()) : 0);
  return {
    entries: table.count,
    text_bytes: text,
    vector_bytes: vectors,
    metadata_bytes: bytes.length - text,
    index_bytes: index,
    total_bytes: bytes.length + vectors + index,
  };
}
