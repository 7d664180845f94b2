import { proseStatementOf } from "../../api/citations";
import type { Entry } from "../../api/entry";
import { oneLine } from "../../platform/strings";
import type { Point } from "../analysis/point";
import type { Catalog } from "../index/catalog";
import { newestFirst } from "../index/manifest";
import { assertionsIn } from "../language/likeness/conflicts";
import type { EntryStatus } from "../status/entry-status";
import { isCurrentIn } from "../status/resolve-decisions";
import { isWrittenNote } from "../store/path-facts";
import type { Assertion } from "./disputes";

/** Comparing this many takes about a second, during which the engine answers nothing. */
const MOST_ASSERTIONS = 5000;
const LONGEST_SIDE = 300;

/** What people's and agents' notes state, newest files first. A note that is not current is settled already, and a lesson is among the findings. */
export function noteAssertions(catalog: Catalog, entryStatus: EntryStatus, lessonIds: Set<string>): Assertion[] {
  const resolved = entryStatus.current();
  const notes = [...catalog.records.values()].filter(isWrittenNote).sort(newestFirst);
  const points: Point[] = [];
  for (const { path, byAgent } of notes) {
    if (points.length >= MOST_ASSERTIONS) break;
    for (const { entry } of catalog.entriesOf(path)) {
      if (!isCurrentIn(resolved, entry) || lessonIds.has(entry.id)) continue;
      for (const text of assertionsIn(entry.text)) points.push(pointOf(entry, text, byAgent && entry.agent));
    }
  }
  return [...challenges(entryStatus), ...points];
}

/** An agent has said that these contradict, so their wording need not show it. */
function challenges(entryStatus: EntryStatus): Assertion[] {
  const gist = (entry: Entry): string => oneLine(proseStatementOf(entry), LONGEST_SIDE);
  return entryStatus
    .openChallenges()
    .map(([note, old]) => ({ ...pointOf(note, gist(note), note.agent), against: pointOf(old, gist(old)) }));
}

function pointOf({ path, startLine, endLine, timestamp }: Entry, text: string, agent = ""): Point {
  return { text, sources: [{ path, startLine, endLine }], time: Date.parse(timestamp), agent, session: "" };
}
