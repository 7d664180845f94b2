import type { Entry } from "../core/entry";
import type { Layout } from "../store/layout";
import type { Wanted } from "./relevant";
import { among, type Shelf } from "./shelf";

const MOST_ACTIONS = 5;
const MOST_NOTES = 10;
/** A longer note is for looking up. */
const LONGEST_NOTE = 600;
/** Behind the latest summary, so that they take only the room that it leaves. */
const RELEVANCE = 0.25;

/** With no subject to search for: what is left to do, and the latest notes, rules first. */
export function briefingOf(shelf: Shelf, layout: Layout, isUsable: (entry: Entry) => boolean): Wanted[] {
  const within = (name: string): string[] => shelf.paths.filter(among([name], layout));
  const actions = within("insights/action_items.md").flatMap((path) => shelf.entriesOf(path));
  const isRule = (path: string): number => Number(/\/(conventions|decisions)\//.test(path));
  const notes = within("knowledge_base")
    // The archivist's proposals only repeat its findings and fixes.
    .filter((path) => !path.includes("/fixes/") && (!path.includes("/inbox/") || shelf.isAgentsNote(path)))
    .sort((one, other) => isRule(other) - isRule(one) || shelf.timeOf(other) - shelf.timeOf(one))
    .slice(0, 3 * MOST_NOTES)
    .map((path) => shelf.entriesOf(path))
    .flatMap((entries) => (entries.length === 1 && entries[0].text.length <= LONGEST_NOTE ? entries : []));
  const entries = [...actions.filter(isUsable).slice(0, MOST_ACTIONS), ...notes.filter(isUsable).slice(0, MOST_NOTES)];
  return entries.map((entry, at) => ({ entry, relevance: RELEVANCE * 0.99 ** at }));
}
