import type { Statements } from "../archivist/claims/changes";
import type { Entry } from "../core/entry";
import { localDay } from "../core/local-time";
import { compareText } from "../core/strings";
import type { Catalog } from "../index/catalog";
import type { Standing } from "../index/standing";
import { inline } from "../text/markdown";
import { ChangeFinder } from "./change-finder";

/** A note's statement that another note reports a change to: "We use npm", and later "We moved to pnpm". */
export interface Overtaken {
  by: Entry;
  /** The sentence that reports the change. */
  change: string;
  /** By the dates, the files' times or its wording, the change came afterwards. */
  later: boolean;
  /** It is surely later, the entry says nothing else, and nobody has vouched for it. */
  wholly: boolean;
}

export interface OvertakenOptions {
  catalog: Catalog;
  standing: Standing;
}

interface Known {
  finder: ChangeFinder;
  statements: Map<string, Statements>;
  dismissed?: string[];
}

/** By the standing's verdicts, which are made anew whenever a note or a decision changes. */
const known = new WeakMap<object, Known>();

/** By id. It is read from the wording and stored nowhere, so it goes when either note is edited, and it never hides anything. */
export async function overtakenAmong(entries: Entry[], options: OvertakenOptions): Promise<Map<string, Overtaken>> {
  const { catalog, standing } = options;
  const [verdicts, hidden, overtaken] = [standing.current(), standing.hidden(), new Map<string, Overtaken>()];
  const { successors, pins, winners } = verdicts;
  const notes = entries.filter(({ id, layer }) => layer === "note" && !successors.has(id));
  if (notes.length === 0) return overtaken;
  const state: Known = known.get(verdicts) ?? { finder: new ChangeFinder(catalog), statements: new Map() };
  known.set(verdicts, state);
  const pairs = notes.flatMap((old) =>
    state.finder
      .near(old)
      .filter(({ slot, entry }) => !hidden.has(slot) && !successors.has(entry.id) && mayOvertake(entry, old, catalog))
      .map(({ entry }) => ({ old, by: entry })),
  );
  if (pairs.length === 0) return overtaken;

  const { statementsOf, undoneIn } = await import("../archivist/claims/changes");
  const read = (entry: Entry): Statements => {
    if (!state.statements.has(entry.id)) state.statements.set(entry.id, statementsOf(entry));
    return state.statements.get(entry.id) as Statements;
  };
  for (const { old, by } of pairs.sort((one, other) => inOrder(one.by, other.by))) {
    const undone = undoneIn(read(old), read(by));
    if (!undone) continue;
    const sides = [undone.statement.text, undone.change].map(inline);
    if ((state.dismissed ??= dismissedIn(catalog)).some((item) => sides.every((side) => item.includes(side)))) continue;
    // Of two changes, the order decides. A plain statement from the same moment is what a change replaces.
    const isChangeToo = undone.statement.isChange;
    // What only mentions a thing below the news of its going was written in the knowledge of it.
    if ((isChangeToo || (undone.partly && old.path === by.path)) && inOrder(old, by) > 0) continue;
    const isDatedLater = isChangeToo ? inOrder(old, by) < 0 : old.timestamp <= by.timestamp;
    // An undated change may be far older than its file's last edit.
    const isSurelyLater = old.path === by.path ? inOrder(old, by) < 0 : isDatedLater && !by.undated;
    const wholly = isSurelyLater && !undone.partly && read(old).single && !pins.has(old.id) && !winners.has(old.id);
    overtaken.set(old.id, { by, change: undone.change, later: isDatedLater || undone.leaves, wholly });
  }
  return overtaken;
}

function mayOvertake(change: Entry, old: Entry, { records }: Catalog): boolean {
  const isAgents = ({ path }: Entry): boolean => records.get(path)?.byAgent === "untouched" && path.includes("knowledge_base/inbox/");
  if (isAgents(change) && !isAgents(old)) return false;
  if (change.files?.length && old.files?.length && !change.files.some((file) => old.files?.includes(file))) return false;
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
    .filter((path) => /\/insights\/contradictions(\.auto)?\.md$/.test(path))
    .flatMap((path) => catalog.entriesOf(path).flatMap(({ entry }) => (/^[-*+] +\[x\]/i.test(entry.text) ? entry.text : [])));
}
