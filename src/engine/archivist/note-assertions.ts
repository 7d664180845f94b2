import type { Catalog } from "../index/catalog";
import type { Standing } from "../index/standing";
import { placeOf } from "../store/place";
import { assertionsIn } from "./claims/conflicts";
import type { Point } from "./point";

/** Comparing this many takes about a second, during which the engine answers nothing. */
const MOST_ASSERTIONS = 5000;

/** What people's notes state, newest files first. A note that is forgotten or superseded is settled already. */
export function noteAssertions(catalog: Catalog, standing: Standing): Point[] {
  const [hidden, { successors }] = [standing.hidden(), standing.current()];
  const notes = [...catalog.records.values()]
    .filter(({ path }) => placeOf(path).layer === "note" && !path.includes("knowledge_base/inbox/"))
    .sort((one, other) => other.timestamp.localeCompare(one.timestamp) || one.path.localeCompare(other.path));
  const points: Point[] = [];
  for (const { path } of notes) {
    if (points.length >= MOST_ASSERTIONS) break;
    for (const { slot, entry } of catalog.entriesOf(path)) {
      if (hidden.has(slot) || successors.has(entry.id)) continue;
      const { startLine, endLine, timestamp } = entry;
      for (const text of assertionsIn(entry.text))
        points.push({ text, sources: [{ path, startLine, endLine }], time: Date.parse(timestamp), agent: "", session: "" });
    }
  }
  return points;
}
