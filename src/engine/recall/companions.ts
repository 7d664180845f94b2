import type { Entry } from "../core/entry";
import { headingOf } from "../index/roles";
import { citationsOf, overlap } from "../search/provenance";
import { plainText } from "./plain";
import type { Shelf } from "./shelf";

const MOST_COMPANIONS = 8;
/** How many events after a failure its cure is looked for. */
const LONGEST_REPAIR = 40;

/** What a hit is not understood without, though it shares no word with the query: above all, the edit and the proof that follow an error. */
export function companionsOf(entry: Entry, shelf: Shelf): Entry[] {
  if (entry.layer === "raw") return repairAfter(entry, shelf);
  if (entry.layer === "note" && /\/knowledge_base\/(inbox|fixes|decisions)\//i.test(entry.path)) {
    const note = shelf.entriesOf(entry.path);
    return note.length <= MOST_COMPANIONS ? note : [];
  }
  const cited = citationsOf(entry)
    .filter(({ endLine }) => endLine < Infinity)
    .slice(0, MOST_COMPANIONS);
  const evidence = cited.flatMap((source) => shelf.entriesOf(source.path).filter((each) => overlap(source, each)));
  return evidence.flatMap((each) => [each, ...repairAfter(each, shelf)]).slice(0, MOST_COMPANIONS);
}

function repairAfter(failure: Entry, shelf: Shelf): Entry[] {
  if (headingOf(failure) !== "Command failed") return [];
  const commandOf = (entry: Entry): string => plainText(entry).split("\n")[0];
  const later = shelf
    .entriesOf(failure.path)
    .filter(({ position }) => position > failure.position)
    .slice(0, LONGEST_REPAIR);
  const proof = later.findIndex((each) => headingOf(each) === "Command passed" && commandOf(each) === commandOf(failure));
  const steps = later.slice(0, proof + 1).filter((each) => /^(File \w+|Command (passed|ran))$/.test(headingOf(each)));
  const isAside = (step: Entry): boolean =>
    /^`[^`]*\.(md|rst)`$/i.test(commandOf(step)) && !failure.text.includes(commandOf(step).slice(1, -1));
  return steps.filter((step) => !isAside(step)).slice(-MOST_COMPANIONS);
}
