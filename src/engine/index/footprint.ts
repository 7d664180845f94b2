import type { Footprint } from "../core/api";
import type { Parts } from "../parts";

/** Reads every item, so it is for a benchmark and not for a status. */
export function footprintOf({ catalog, meaning }: Parts): Footprint {
  const { table, postings } = catalog.collection;
  const { bytes, renumbered } = table.encode();
  const slots = table.living();
  const text = slots.reduce((sum, slot) => sum + Buffer.byteLength(JSON.stringify(table.item(slot).entry.text)), 0);
  // A vector takes a byte a dimension, and equal texts share one.
  const vectors = meaning.dimensions() * new Set(slots.map((slot) => table.columns.vectorKey[slot])).size;
  const index = postings.encode(renumbered).length;
  return {
    entries: table.count,
    text_bytes: text,
    vector_bytes: vectors,
    metadata_bytes: bytes.length - text,
    index_bytes: index,
    total_bytes: bytes.length + vectors + index,
  };
}
