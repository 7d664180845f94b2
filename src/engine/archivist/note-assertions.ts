import type { Entry } from "../core/entry";
import { compareText, oneLine, proseOf } from "../core/strings";
import { withoutCitations } from "../index/bare-text";
import type { Catalog } from "../index/catalog";
import type { Standing } from "../index/standing";
import { isWrittenNote } from "../store/place";
import { assertionsIn } from "./claims/conflicts";
import type { Assertion } from "./disputes";
import type { Point } from "./point";

/** Comparing this many takes about a second, during which the engine answers nothing. */
const MOST_ASSERTIONS = 5000;
const LONGEST_SIDE = 300;

/** What people's and agents' notes state, newest files first. A note that is forgotten or superseded is settled already. */
export function noteAssertions(catalog: Catalog, standing: Standing): Assertion[] {
  const [hidden, { successors }] = [standing.hidden(), standing.current()];
  const notes = [...catalog.records.values()]
    .filter(isWrittenNote)
    .sort((one, other) => compareText(other.timestamp, one.timestamp) || compareText(one.path, other.path));
  const points: Point[] = [];
  for (const { path, byAgent } of notes) {
    if (points.length >= MOST_ASSERTIONS) break;
    for (const { slot, entry } of catalog.entriesOf(path)) {
      if (hidden.has(slot) || successors.has(entry.id)) continue;
      for (const text of assertionsIn(entry.text)) points.push(pointOf(entry, text, byAgent && entry.agent));
    }
  }
  return [...challenges(standing), ...points];
}

/** An agent has said that these contradict, so their wording need not show it. */
function challenges(standing: Standing): Assertion[] {
  const gist = ({ text }: Entry): string => oneLine(withoutCitations(proseOf(text)).replace(/^[-*+] /, ""), LONGEST_SIDE);
  return standing.openChallenges().map(([note, old]) => ({ ...pointOf(note, gist(note), note.agent), against: pointOf(old, gist(old)) }));
}

function pointOf({ path, startLine, endLine, timestamp }: Entry, text: string, agent = ""): Point {
  return { text, sources: [{ path, startLine, endLine }], time: Date.parse(timestamp), agent, session: "" };
}
