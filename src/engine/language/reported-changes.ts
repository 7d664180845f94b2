import type { Entry } from "../../api/entry";
import { cluesTo, type ChangeClues } from "./likeness/changes";
import { CHANGE_CUE, DEPARTURE_CUE } from "./cues";

export interface ReportedChange extends ChangeClues {
  /** Of the entry that reports it. */
  id: string;
}

const MOST_A_FILE = 200;

/** Found while a note is indexed, so that a search need not read every note to learn which of its hits are outdated. */
export function changesReportedIn(entries: Entry[]): ReportedChange[] | undefined {
  const cued = entries
    .filter(({ layer, text }) => layer === "note" && (CHANGE_CUE.test(text) || DEPARTURE_CUE.test(text)))
    .slice(-MOST_A_FILE);
  if (cued.length === 0) return undefined;
  const changes = cued.flatMap(({ id, text }) => cluesTo(text).map((clues) => ({ id, ...clues })));
  return changes.length > 0 ? changes.slice(-MOST_A_FILE) : undefined;
}
