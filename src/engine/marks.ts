import type { Entry, MarkedEntry } from "./core/entry";
import { overtakenAmong, type Overtaken } from "./notes/overtaken";
import type { Parts } from "./parts";

/** Adds what has been decided or found out about entries, so that every door says the same of them. */
export async function marked<Each extends Entry>(entries: Each[], parts: Parts): Promise<(Each & MarkedEntry)[]> {
  const { pins, successors } = parts.standing.current();
  const disputes = new Map(
    parts.standing.openChallenges().flatMap(([note, old]) => [[note.id, old.id] as const, [old.id, note.id] as const]),
  );
  const reasons = await staleReasonsOf(entries, parts);
  const overtaken = await overtakenAmong(entries, parts);
  return entries.map((entry) => ({
    ...entry,
    ...markOf(overtaken.get(entry.id)),
    ...(successors.has(entry.id) && { supersededBy: successors.get(entry.id) }),
    ...(disputes.has(entry.id) && { disputedBy: disputes.get(entry.id) }),
    ...(pins.has(entry.id) && { pinned: true as const }),
    ...(reasons.has(entry.id) && { stale: true as const, staleReason: reasons.get(entry.id) }),
    ...(parts.layout.localFolderOf(entry.path) && { local: true as const }),
  }));
}

/** By id, for a context. What only its wording shows to be outdated stays in, and says so. */
export async function doubtsAbout(entries: Entry[], parts: Parts): Promise<ReadonlyMap<string, string>> {
  const doubts = new Map(await staleReasonsOf(entries, parts));
  for (const [id, { by, change }] of await overtakenAmong(entries, parts))
    doubts.set(id, [`${by.path}:${by.startLine} says "${change}"`, doubts.get(id)].filter(Boolean).join("; "));
  return doubts;
}

function markOf(overtaken: Overtaken | undefined): Pick<MarkedEntry, "supersededBy" | "disputedBy"> | undefined {
  return overtaken && (overtaken.wholly ? { supersededBy: overtaken.by.id } : { disputedBy: overtaken.by.id });
}

/** By id. Only notes go stale: a record stays true of its own time. */
async function staleReasonsOf(entries: Entry[], parts: Parts): Promise<ReadonlyMap<string, string>> {
  const notes = entries.filter(({ layer }) => layer === "note");
  return notes.length === 0 ? new Map() : (await import("./anchors/anchoring")).staleReasons(notes, parts);
}
