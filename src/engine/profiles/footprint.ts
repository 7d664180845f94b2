import type { Footprint } from "../../api/profiles";
import type { Embeddings } from "../index/embeddings";
import type { Profiles } from "./profiles";

/** Reads every item, so it is for a benchmark and not for a status. */
export function footprintOf(profiles: Profiles, embeddings: Embeddings): Footprint {
  const holdings = profiles.stored();
  const { table, postings } = holdings.collection;
  const { bytes, renumbered } = table.encode();
  const slots = table.living();
  const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? "");
  const text = slots.map((slot) => table.item(slot)).reduce((sum, item) => sum + bytesOf(item.entry.text) + bytesOf(item.text), 0);
  // Equal texts share a vector.
  const vectors = embeddings.rowBytes() * new Set(slots.map((slot) => table.columns.vectorKey[slot])).size;
  const index = postings.encode((slot) => renumbered[slot]).length + (holdings.added.length > 0 ? bytesOf(holdings.save()) : 0);
  return {
    entries: table.count,
    text_bytes: text,
    vector_bytes: vectors,
    metadata_bytes: bytes.length - text,
    index_bytes: index,
    total_bytes: bytes.length + vectors + index,
  };
}
