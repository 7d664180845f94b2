import type { Entry, MarkedEntry } from "./core/entry";
import type { Parts } from "./parts";

/** Adds what has been decided or found out about entries, so that every door says the same of them. */
export async function marked<Each extends Entry>(entries: Each[], parts: Parts): Promise<(Each & MarkedEntry)[]> {
  const { pins, successors } = parts.standing.current();
  const disputes = disputesIn(parts);
  const reasons = await staleReasonsOf(entries, parts);
  return entries.map((entry) => ({
    ...entry,
    ...(successors.has(entry.id) && { supersededBy: successors.get(entry.id) }),
    ...(disputes.has(entry.id) && { disputedBy: disputes.get(entry.id) }),
    ...(pins.has(entry.id) && { pinned: true as const }),
    ...(reasons.has(entry.id) && { stale: true as const, staleReason: reasons.get(entry.id) }),
    ...(parts.layout.localFolderOf(entry.path) && { local: true as const }),
  }));
}

/** An agent's note and the entry that it challenges, each by the other's id. */
function disputesIn({ standing, catalog }: Parts): Map<string, string> {
  const { challenges, successors } = standing.current();
  const stands = (id: string): boolean => {
    const found = catalog.find(id);
    return found !== undefined && !successors.has(id) && !standing.hidden().has(found.slot);
  };
  const open = challenges.filter(({ by, against }) => stands(by) && stands(against));
  return new Map(open.flatMap(({ by, against }) => [[by, against] as const, [against, by] as const]));
}

/** By id. Only notes go stale: a record stays true of its own time. */
export async function staleReasonsOf(entries: Entry[], parts: Parts): Promise<ReadonlyMap<string, string>> {
  const notes = entries.filter(({ layer }) => layer === "note");
  return notes.length === 0 ? new Map() : (await import("./anchors/anchoring")).staleReasons(notes, parts);
}
