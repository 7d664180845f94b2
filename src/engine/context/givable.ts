import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { citationsOf, isWholeFile, linesOverlap } from "../records/citations";
import { roleOf } from "../records/roles";
import type { EntryStatus } from "../status/entry-status";
import { bringsBack, type Withdrawn } from "../status/withdrawn";
import type { EntrySource } from "./entry-source";
import { plainText } from "./plain";

/** Tests whether an entry of the index may be in a context: it holds, brings back nothing that was withdrawn, and says something. */
export function givableTest(entryStatus: EntryStatus, withdrawn: Withdrawn, source: EntrySource): (entry: Entry) => boolean {
  const records = new Set(withdrawn.sources.map(({ path }) => path));
  const isEndedSource = (entry: Entry): boolean =>
    entry.event === "message" && records.has(entry.path) && bringsBack(entry, plainText(entry), withdrawn);
  const citesEnded = (cited: Source): boolean =>
    !isWholeFile(cited) &&
    records.has(cited.path) &&
    source.entriesOf(cited.path).some((entry) => linesOverlap(cited, entry) && isEndedSource(entry));
  // A digest's line on such a message would bring it back too.
  const restsOnEnded = (entry: Entry): boolean => isEndedSource(entry) || (entry.layer !== "note" && citationsOf(entry).some(citesEnded));
  return (entry) => entryStatus.isCurrent(entry) && !entryStatus.overruledBy(entry) && !restsOnEnded(entry) && saysSomething(entry);
}

/** Not an answer out of memory, and not only ticked boxes. */
export function saysSomething(entry: Entry): boolean {
  return roleOf(entry) !== "echo" && plainText(entry) !== "";
}
