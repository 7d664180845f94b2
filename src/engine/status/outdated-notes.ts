import type { Entry } from "../../api/entry";
import { localDay } from "../../platform/local-time";
import { inline } from "../../platform/markdown";
import { compareText } from "../../platform/strings";
import type { Catalog } from "../index/catalog";
import { statementsOf, undoneIn, type Statements, type Undoing } from "../language/likeness/changes";
import type { Layout } from "../store/layout";
import { filesListedBy } from "../store/listed-files";
import { documentOf } from "../store/path-facts";
import { ChangeFinder } from "./change-finder";
import { isCurrentIn, type Resolved } from "./resolve-decisions";

/** A note's statement that another note reports a change to: "We use npm", and later "We moved to pnpm". */
interface Outdated {
  by: Entry;
  /** The sentence that reports the change. */
  change: string;
  /** By the dates, the files' times or its wording, the change came afterwards. */
  later: boolean;
  /** It is surely later, the entry says nothing else, and nobody has vouched for it. */
  wholly: boolean;
}

/** Finds them for one version of the notes and decisions. It is read from the wording and stored nowhere, and it never hides anything. */
export class OutdatedNotes {
  private finder?: ChangeFinder;
  private dismissed?: string[];
  private readonly statements = new Map<string, Statements>();
  /** By the two ids. A search asks about each of its hits twice, and comparing is the slow part. */
  private readonly undoings = new Map<string, Undoing | undefined>();

  constructor(
    private readonly catalog: Catalog,
    private readonly layout: Layout,
    private readonly resolved: Resolved,
    private readonly isAgents: (entry: Entry) => boolean,
  ) {}

  /** By id. */
  among(entries: Entry[]): Map<string, Outdated> {
    const { catalog, statements, undoings } = this;
    const { successors, pins, winners } = this.resolved;
    const outdated = new Map<string, Outdated>();
    const notes = entries.filter(({ id, layer, document }) => layer === "note" && document !== "project" && !successors.has(id));
    const pairs = notes.flatMap((old) =>
      (this.finder ??= new ChangeFinder(catalog))
        .near(old)
        .filter((entry) => isCurrentIn(this.resolved, entry) && mayOutdate(entry, old, this.layout, this.isAgents))
        .map((by) => ({ old, by })),
    );
    if (pairs.length === 0) return outdated;

    const read = (entry: Entry): Statements => {
      if (!statements.has(entry.id)) statements.set(entry.id, statementsOf(entry));
      return statements.get(entry.id) as Statements;
    };
    for (const { old, by } of pairs.sort((one, other) => inOrder(one.by, other.by))) {
      const pair = `${old.id} ${by.id}`;
      if (!undoings.has(pair)) undoings.set(pair, undoneIn(read(old), read(by)));
      const undone = undoings.get(pair);
      if (!undone) continue;
      const sides = [undone.statement.text, undone.change].map(inline);
      if ((this.dismissed ??= dismissedIn(catalog)).some((item) => sides.every((side) => item.includes(side)))) continue;
      // Of two changes, the order decides. A plain statement from the same moment is what a change replaces.
      const isChangeToo = undone.statement.isChange;
      // What only mentions a thing below the news of its going was written in the knowledge of it.
      if ((isChangeToo || (undone.partly && old.path === by.path)) && inOrder(old, by) > 0) continue;
      const isDatedLater = isChangeToo ? inOrder(old, by) < 0 : old.timestamp <= by.timestamp;
      // An undated change may be far older than its file's last edit.
      const isSurelyLater = old.path === by.path ? inOrder(old, by) < 0 : isDatedLater && !by.undated;
      const wholly = isSurelyLater && !undone.partly && read(old).single && !pins.has(old.id) && !winners.has(old.id);
      outdated.set(old.id, { by, change: undone.change, later: isDatedLater || undone.leaves, wholly });
    }
    return outdated;
  }
}

function mayOutdate(change: Entry, old: Entry, layout: Layout, isAgents: (entry: Entry) => boolean): boolean {
  if (isAgents(change) && !isAgents(old)) return false;
  const [ours, theirs] = [change, old].map((entry) => filesListedBy(entry, layout));
  if (ours.length > 0 && theirs.length > 0 && !ours.some((file) => theirs.includes(file))) return false;
  // An undated note may be much older than its file, and a daily note is dated at the start of its day.
  const [said, changed] = [new Date(old.timestamp), new Date(change.timestamp)];
  const isWholeDay = changed.getHours() + changed.getMinutes() + changed.getSeconds() === 0;
  return said <= changed || old.undated === true || (isWholeDay && localDay(said) === localDay(changed));
}

function inOrder(one: Entry, other: Entry): number {
  return compareText(one.timestamp, other.timestamp) || (one.path === other.path ? one.position - other.position : 0);
}

/** The contradictions that a person has ticked, to say that both sides hold. */
function dismissedIn(catalog: Catalog): string[] {
  return [...catalog.records.keys()]
    .filter((path) => documentOf(path) === "contradictions")
    .flatMap((path) => catalog.entriesOf(path).flatMap(({ entry }) => (entry.done ? entry.text : [])));
}
