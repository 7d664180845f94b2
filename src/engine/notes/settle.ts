import type { Placed, Side } from "../core/curation-api";
import { MemoryError } from "../core/errors";
import type { Parts } from "../parts";
import { overlap, sourceOf } from "../search/provenance";
import { tick } from "./edit-statement";

const SIDE = /^ +- (.+) \(\[(?:\\.|[^\]\\])*\]\(([^\s()]+)\)\)$/gm;

export function sidesOf(id: string, { catalog, standing }: Parts): Side[] {
  const { entry } = catalog.require(id);
  const { successors } = standing.current();
  const sides = Array.from(entry.text.matchAll(SIDE), ([, text, link]) => ({ text, source: sourceOf(entry.path, link) }));
  if (!/(^|\/)contradictions(\.auto)?\.md$/.test(entry.path) || sides.length !== 2)
    throw new MemoryError("usage", `The entry ${entry.id} does not list two statements that contradict. Edit or tick it instead.`);
  return sides.flatMap(({ text, source }) => {
    const stated = source && standing.visibleIn(source.path).find((each) => overlap(each, source) && !successors.has(each.id));
    return source ? { text, source, entry: stated } : [];
  });
}

/** Neither side's text is touched: the ledger says which one replaces the other. */
export async function settle({ id, keep }: { id: string; keep?: 0 | 1 }, parts: Parts): Promise<Placed> {
  if (keep === undefined) return tick({ id, done: true }, parts);
  const sides = sidesOf(id, parts);
  const [kept, lost] = [sides.at(keep)?.entry, sides.at(1 - keep)?.entry];
  if (!kept || !lost) throw new MemoryError("not_found", "One of the two statements has changed or gone. Tick the item to close it.");
  if (kept.id === lost.id) throw new MemoryError("usage", `Both statements are in one entry. Edit ${kept.path}:${kept.startLine}.`);
  const { ledger, catalog } = parts;
  // The winner is tracked too, since a typo fix or a move changes its id.
  if (!catalog.ownerOf(kept.id)) ledger.record("supersede", kept, catalog.siblingsOf(kept), parts.now());
  ledger.record("supersede", lost, catalog.siblingsOf(lost), parts.now(), { by: kept.id, statement: sides[1 - keep].text });
  return { id: lost.id, path: lost.path };
}
