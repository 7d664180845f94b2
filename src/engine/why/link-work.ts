import { changedLines, omittedFrom, withoutCutWord } from "../../platform/diff-format";
import { hashUndoneBy } from "../commits/reverts";
import { joined, lineKeyOf, weightOf } from "../text/code-line";
import type { Committing, ExplainedEdit, RecordedWork } from "./recorded-work";
import type { LineChange } from "./trace";

/** In letters and digits: text that would not be written twice by chance, and the least that counts when the rest of the edit agrees. */
const DISTINCTIVE = 25;
const LEAST_EVIDENCE = 8;
/** An edit is recorded a moment after it is made. */
const LATE_MS = 5000;

/** The recorded work behind one change. */
export interface Link {
  edits: ExplainedEdit[];
  /** The commit as it was recorded, if its hash is still the same. */
  committing?: Committing;
  /** No edit was recorded, as when an agent writes through its shell, and only one request can have led to the commit. */
  isWholeTurn: boolean;
}

/** An edit's worded lines, as keys. */
interface Written {
  edit: ExplainedEdit;
  added: string[];
  removed: string[];
  addedText: string;
  removedText: string;
  /** The record holds only a part of its diff. */
  isCut: boolean;
  /** The lines that it has explained in an earlier commit. */
  spent: Set<string>;
}

/** Finds for each change the edits that wrote its lines. Where the records leave room for doubt, it finds none. */
export function linkWork(changes: LineChange[], work: RecordedWork, names: Map<string, number>): Map<LineChange, Link> {
  const written = work.edits.map(writtenBy);
  // Oldest first, so that a line that comes back by hand is not laid to the edit that first wrote it.
  const links = changes.toReversed().map((change): [LineChange, Link] => {
    const isOwn = (file: string): boolean => file === change.file || names.has(file);
    const commits = work.commits.filter(({ commit, files }) => commit && (files === "" || files.split("\n").some(isOwn)));
    return [
      change,
      linkOf(
        change,
        written.filter(({ edit }) => isOwn(edit.path)),
        commits,
      ),
    ];
  });
  return new Map(links);
}

function linkOf(change: LineChange, written: Written[], commits: Committing[]): Link {
  const { commit } = change;
  const at = commits.findIndex((each) => commit?.hash.startsWith(each.commit));
  const committing = at < 0 ? undefined : commits[at];
  const until = committing?.time ?? (commit?.committed ?? Infinity) + LATE_MS;
  const possible = written.filter(({ edit }) => edit.time <= until);
  // The commit before may not have been recorded. Git's time for it counts if the two clocks agree.
  const since = Math.max(...[commits[at - 1]?.time, change.since].flatMap((time) => (time !== undefined && time <= until ? time : [])));
  const taken = new Set(committing ? possible.filter(({ edit }) => edit.time >= since) : []);
  // Git wrote a revert's lines, unless an edit just before it did.
  const candidates = commit && hashUndoneBy(commit) ? [...taken] : possible;
  const verdicts = new Map<Written, boolean>();
  const belongs = (each: Written): boolean =>
    verdicts.get(each) ?? (verdicts.set(each, isPartOf(each, change, taken.has(each))).get(each) as boolean);

  const edits = new Set<ExplainedEdit>();
  let isExplained = true;
  for (const line of change.wrote) {
    const isLong = weightOf(line) >= DISTINCTIVE / 2;
    const authors = candidates.filter((each) => !each.spent.has(line) && wrote(each, line, isLong) && belongs(each));
    // A rebase moves a commit past later edits, and a squash takes in edits from after it was first made.
    const author =
      (committing ? undefined : authors.findLast(({ edit }) => edit.time <= (commit?.time ?? Infinity) + LATE_MS)) ?? authors.at(-1);
    if (!author) isExplained = false;
    else edits.add(author.edit);
    for (const each of authors) if (author && each.edit.time <= author.edit.time) each.spent.add(line);
  }
  const cut = isExplained ? [] : candidates.filter((each) => each.isCut && belongs(each)).map(({ edit }) => edit);
  if (new Set(cut.map(({ turn }) => turn.request ?? turn)).size === 1) for (const edit of cut) edits.add(edit);
  const isWholeTurn = edits.size === 0 && taken.size === 0 && committing?.isOnlyWork === true;
  return { edits: [...edits].sort((one, other) => one.time - other.time), committing, isWholeTurn };
}

/** A formatter may since have split its line, or joined it to another. */
function wrote({ added, addedText, removedText }: Written, line: string, isLong: boolean): boolean {
  if (added.includes(line)) return true;
  return (
    isLong &&
    ((addedText.includes(line) && !removedText.includes(line)) || added.some((key) => line.includes(key) && weightOf(key) >= DISTINCTIVE))
  );
}

/** Only text that the change brought into the file, or took out of it, is evidence. A recorded commit needs little more. */
function isPartOf({ added, removed, isCut }: Written, { before, after }: LineChange, isTaken: boolean): boolean {
  const kept = added.filter((key) => after.holds(key));
  const agrees = kept.length * 2 >= added.length;
  const evidence = weightOf(
    joined([...kept.filter((key) => !before.holds(key)), ...removed.filter((key) => before.holds(key) && !after.holds(key))]),
  );
  return evidence >= DISTINCTIVE || (agrees && (isTaken || (evidence >= LEAST_EVIDENCE && !isCut)));
}

function writtenBy(edit: ExplainedEdit): Written {
  const keysOf = (sign: "+" | "-"): string[] => changedLines(edit.diff, sign).map(withoutCutWord).map(lineKeyOf);
  const [plus, minus] = [keysOf("+"), keysOf("-")];
  const [addedText, removedText] = [joined(plus), joined(minus)];
  const only = (keys: string[], others: string[]): string[] =>
    addedText === removedText ? [] : keys.filter((key) => weightOf(key) > 0 && !others.includes(key));
  const isCut = (edit.diff === "" && edit.change !== "renamed") || omittedFrom(edit.diff) > 0;
  return { edit, added: only(plus, minus), removed: only(minus, plus), addedText, removedText, isCut, spent: new Set() };
}
