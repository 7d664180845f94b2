import type { MarkedEntry } from "./entry";

/** The gravest first, for a view that has room for only one. */
const MARKS = [
  { name: "superseded", field: "supersededBy", icon: "archive" },
  { name: "disputed", field: "disputedBy", icon: "git-compare" },
  { name: "stale", field: "stale", icon: "warning" },
  { name: "pinned", field: "pinned", icon: "pinned" },
] as const;

export type Mark = (typeof MARKS)[number];

/** What a reader must know before relying on an entry. Each icon is a codicon. */
export function marksOn(entry: Pick<MarkedEntry, Mark["field"]>): Mark[] {
  return MARKS.filter(({ field }) => entry[field]);
}
