/**
 * Which test of "still true" to use:
 * - To act on an entry or list it: `isCurrent`. It goes by decisions alone, so `marked` may still infer that a current entry is superseded.
 * - To show an entry: `marked`, or with no index `marksIn`. They drop nothing, and say what was decided or inferred.
 * - To give one to a model: `givableTest` if it asked, which lets doubtful ones through with their marks, and `soundAmong` if it did not.
 * - To retell a record's events: `retellable`, with `withdrawn()`.
 * - For a bare text, with no id or sources: `statements().hasEnded`. It goes by the words of what was forgotten or superseded, and is a part of `holds`.
 * - To write a line, a fix or a lesson: `statements().holds`. On top of it, `trackLessons` decides the state that a lesson's note gets.
 */
import { isCommitPath } from "../../api/commits";
import type { Entry, MarkedEntry } from "../../api/entry";
import { doubtsOn } from "../../api/labels";
import type { Anchors } from "../anchors/anchors";
import type { Catalog } from "../index/catalog";
import type { Item } from "../index/item";
import type { Layout } from "../store/layout";
import type { Decision, Ledger } from "../store/ledger";
import { isInAgentsWords } from "./authorship";
import { captionsOf } from "./captions";
import type { CommitMark } from "./commit-status";
import { OutdatedNotes } from "./outdated-notes";
import { OverruledSources } from "./overruled-sources";
import { answersQuoting } from "./quoting-answers";
import { isCurrentIn, markForgotten, marksIn, resolveDecisions, type Resolved } from "./resolve-decisions";
import type { RecordEntries } from "./said-back";
import { SharedNotes } from "./shared-notes";
import { StatementStatus, type EndedEntries } from "./statement-status";
import type { Withdrawn } from "./withdrawn";
import { sourcesOfEndedNotes } from "./withdrawn-sources";

interface StatusOptions {
  layout: Layout;
  catalog: Catalog;
  ledger: Ledger;
  anchors: Anchors;
  /** By id, each lesson as its model worded it, which shows whether a person has changed what it says. */
  learntWordings: () => Map<string, string>;
  recordEntries: RecordEntries;
}

interface Known {
  resolved: Resolved;
  outdated: OutdatedNotes;
  overruled: OverruledSources;
  statements?: StatementStatus;
}

/** A command or an edit happened, so nothing overrules it. */
function overrulerOf(entry: Entry, { overruled }: Known): string | undefined {
  return entry.role === "action" ? undefined : overruled.of(entry)?.by.id;
}

/** Answers whether an entry still holds: forgotten, superseded, disputed, reverted, stale or pinned. */
export class EntryStatus {
  private cached?: Known & { version: number; decisions: Decision[] };

  constructor(private readonly options: StatusOptions) {}

  /** Also sets which slots the collection hides. */
  current(): Resolved {
    return this.refreshed().resolved;
  }

  /** The slots of all that `isForgotten`. */
  hidden(): ReadonlySet<number> {
    this.current();
    return this.options.catalog.collection.hidden;
  }

  visibleCount(): number {
    this.current();
    return this.options.catalog.collection.visibleCount;
  }

  forgottenEntries(): Entry[] {
    return Array.from(this.hidden(), (slot) => this.options.catalog.collection.table.item(slot).entry);
  }

  /** For what the archivist would say, which is no entry yet or no longer one. */
  statements(): StatementStatus {
    const known = this.refreshed();
    return (known.statements ??= new StatementStatus(this.options.catalog, known.resolved, this.endedEntries()));
  }

  /** For whatever retells records. The notes must be current. */
  withdrawn(): Withdrawn {
    const { catalog } = this.options;
    const { resolved, overruled } = this.refreshed();
    const { forgotten, corrected, outvoted } = this.endedEntries();
    const events = [...forgotten, ...corrected, ...outvoted].filter(({ layer }) => layer === "raw");
    return {
      events: events.map(({ path, startLine, endLine, title }) => ({ path, startLine, endLine, title })),
      statements: this.statements().ended,
      sources: [...sourcesOfEndedNotes(forgotten, { ...this.options, resolved }), ...overruled.lines()],
      rules: [...catalog.records.values()].flatMap(({ lesson }) => (lesson?.origin === "person" && lesson.quote) || []),
    };
  }

  /** For commits that are read from git, and not from the index. */
  commitMarks(): CommitMark[] {
    const { endings } = this.current();
    return [
      ...endings.map(({ decision, supersededBy }) => ({ on: decision, supersededBy, isForgotten: !supersededBy })),
      ...this.openChallenges().map(([note, old]) => ({ on: old, disputedBy: note.id })),
    ].filter(({ on }) => isCommitPath(on.path));
  }

  /** Whether no person stands behind it: it is in an agent's words, and nobody has pinned or chosen it. */
  isAgents(entry: Entry): boolean {
    const { pins, winners } = this.current();
    const { layout, catalog } = this.options;
    const record = catalog.records.get(entry.path);
    const ids = entry.layer === "raw" ? [entry.id] : (record?.ids ?? []);
    return isInAgentsWords(entry, record, layout) && !ids.some((id) => pins.has(id) || winners.has(id));
  }

  /** The id of the note that overrules what this record or digest says. */
  overruledBy(entry: Entry): string | undefined {
    return overrulerOf(entry, this.refreshed());
  }

  /** The entries of one file that are not forgotten, in order. */
  visibleIn(path: string): Entry[] {
    const entries = this.visibleItemsIn(path).map(({ entry }) => entry);
    return entries.sort((one, other) => one.position - other.position);
  }

  visibleItemsIn(path: string): Item[] {
    const hidden = this.hidden();
    const { table } = this.options.catalog.collection;
    return table.slotsOf(path).flatMap((slot) => (hidden.has(slot) ? [] : table.item(slot)));
  }

  isForgotten(entry: Pick<Entry, "id" | "path">): boolean {
    return this.forgottenWith(entry) !== undefined;
  }

  /** The id whose forgetting hides it: its own, or for a recorded answer, that of the entry that it retells. */
  forgottenWith({ id, path }: Pick<Entry, "id" | "path">): string | undefined {
    return this.current().forgotten.get(path)?.get(id);
  }

  /** Not forgotten, superseded or retired. */
  isCurrent(entry: Pick<Entry, "id" | "path">): boolean {
    return isCurrentIn(this.current(), entry);
  }

  /** Each agent's note with the entry that it challenges, while both are current. */
  openChallenges(): [note: Entry, old: Entry][] {
    return this.current().challenges.flatMap(({ by, against }) => {
      const [note, old] = [by, against].map((id) => this.options.catalog.find(id)?.entry);
      return note && old && this.isCurrent(note) && this.isCurrent(old) ? [[note, old]] : [];
    });
  }

  /** Adds what has been decided or found out about entries, so that every front end says the same of them. */
  async marked<Each extends Entry>(entries: Each[]): Promise<(Each & MarkedEntry)[]> {
    const resolved = this.current();
    const disputes = new Map(this.openChallenges().flatMap(([note, old]) => [[note.id, old.id] as const, [old.id, note.id] as const]));
    const reasons = await this.options.anchors.staleReasons(entries);
    const known = this.refreshed();
    const outdated = known.outdated.among(entries);
    const { reverted } = this.options.catalog.history;
    const { catalog, layout } = this.options;
    const shared = new SharedNotes(layout);
    return entries.map((entry) => {
      const record = catalog.records.get(entry.path);
      const standsForNote = record?.lastingId === entry.id;
      const lesson = catalog.lessonIn(entry.path);
      const change = outdated.get(entry.id);
      const overruledBy = overrulerOf(entry, known);
      return {
        ...entry,
        ...this.captionsOf(entry),
        ...(standsForNote && { standsForNote }),
        ...(record?.provenFix && { provenFix: record.provenFix }),
        ...((standsForNote || entry.links.length > 0) && shared.linesBelow(entry).length > 0 && { hasSources: true as const }),
        ...(overruledBy && { supersededBy: overruledBy }),
        ...(change && (change.wholly ? { supersededBy: change.by.id } : { disputedBy: change.by.id })),
        ...marksIn(resolved, entry),
        ...(change?.wholly && !resolved.successors.has(entry.id) && { supersededByGuess: true as const }),
        ...(disputes.has(entry.id) && { disputedBy: disputes.get(entry.id) }),
        ...(entry.commit && reverted[entry.id] && { revertedBy: reverted[entry.id] }),
        ...(reasons.has(entry.id) && { stale: true as const, staleReason: reasons.get(entry.id) }),
        ...(layout.localFolderOf(entry.path) && { local: true as const }),
        ...(lesson && shared.isTeams(lesson) && { team: true as const }),
      };
    });
  }

  captionsOf(entry: Entry): Pick<MarkedEntry, "name" | "preview"> {
    return captionsOf(entry, () => this.visibleIn(entry.path).filter((each) => this.isCurrent(each)));
  }

  /** The end of an entry's chain of `supersededBy`. Notes that name each other end it where it would repeat. */
  async latestOf(entry: Entry, passed: string[] = []): Promise<MarkedEntry> {
    const [marked] = await this.marked([entry]);
    const next = marked.supersededBy && !passed.includes(entry.id) ? this.options.catalog.find(marked.supersededBy) : undefined;
    return next && !this.isForgotten(next.entry) ? this.latestOf(next.entry, [...passed, entry.id]) : marked;
  }

  /** By id, for a context. What only its wording shows to be outdated stays in, so the change is quoted beside it. */
  async doubtsAbout(entries: Entry[]): Promise<ReadonlyMap<string, string[]>> {
    const changes = this.refreshed().outdated.among(entries);
    const worded = (await this.marked(entries)).map((entry): [string, string[]] => {
      const { by, change } = changes.get(entry.id) ?? {};
      const quoted = (id?: string): string | undefined => (by && by.id === id ? `${by.path}:${by.startLine}, which says "${change}"` : id);
      return [entry.id, doubtsOn({ ...entry, supersededBy: quoted(entry.supersededBy), disputedBy: quoted(entry.disputedBy) })];
    });
    return new Map(worded);
  }

  /**
   * By id, what should be read before each of these: its correction, or a later note that reports a change. It follows chains to their end.
   * A record says many things, so the correction of one counts only where the record is `wantedFor` that claim.
   */
  successorsOf(
    entries: Entry[],
    { accepts, wantedFor }: { accepts: (entry: Entry) => boolean; wantedFor: (claim: string, source: Entry) => boolean },
  ): Map<string, Entry> {
    const { resolved, outdated, overruled } = this.refreshed();
    const successors = new Map<string, Entry>();
    for (let asked = entries; asked.length > 0;) {
      const changes = outdated.among(asked);
      asked = asked.flatMap((entry) => {
        const { id } = entry;
        const [named, change, overruling] = [resolved.successors.get(id), changes.get(id), overruled.of(entry)];
        const correction = overruling && wantedFor(overruling.claim, entry) ? overruling.by : undefined;
        const next = named ? this.options.catalog.find(named)?.entry : change?.later ? change.by : correction;
        if (!next || !accepts(next) || successors.has(id)) return [];
        successors.set(id, next);
        return next;
      });
    }
    return successors;
  }

  private endedEntries(): EndedEntries {
    const { successors, settlements } = this.current();
    const superseded = [...successors.keys()].flatMap((id) => this.options.catalog.find(id)?.entry ?? []);
    return {
      forgotten: this.forgottenEntries(),
      corrected: superseded.filter(({ id }) => !settlements.has(id)),
      outvoted: superseded.filter(({ id }) => settlements.has(id)),
    };
  }

  private refreshed(): Known {
    const { catalog, ledger } = this.options;
    const decisions = ledger.decisions();
    if (this.cached?.version === catalog.version && this.cached.decisions === decisions) return this.cached;
    const resolved = resolveDecisions(decisions, {
      records: catalog.records,
      exists: (path) => catalog.has(path),
      commitsWith: (messageHash) => catalog.commitsWith(messageHash),
      entriesOf: (path) => catalog.entriesOf(path).map(({ entry }) => entry),
      ownerOf: (id) => catalog.ownerOf(id),
    });
    const { table } = catalog.collection;
    const forgottenItems = (): ReturnType<Catalog["entriesOf"]> =>
      [...resolved.forgotten].flatMap(([path, ids]) => catalog.entriesOf(path).filter(({ entry }) => ids.has(entry.id)));
    const decided = forgottenItems().map(({ entry }) => entry);
    for (const [slot, retold] of decided.length > 0 ? answersQuoting(() => decided, table) : [])
      markForgotten(resolved, table.item(slot).entry, retold.id);
    catalog.collection.hidden = new Set(forgottenItems().map(({ slot }) => slot));
    const isAgents = (entry: Entry): boolean => this.isAgents(entry);
    const outdated = new OutdatedNotes(catalog, this.options.layout, resolved, isAgents);
    const overruled = new OverruledSources({ ...this.options, resolved, isAgents });
    this.cached = { version: catalog.version, decisions, resolved, outdated, overruled };
    return this.cached;
  }
}
