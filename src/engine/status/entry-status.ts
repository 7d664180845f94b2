import type { Source } from "../../api/archive";
import { isCommitPath } from "../../api/commits";
import { withoutBullet, type Entry, type MarkedEntry } from "../../api/entry";
import { doubtsOn } from "../../api/labels";
import { PERSON_AGENT } from "../../api/names";
import { INBOX_FOLDER } from "../../workspace/memory-folder";
import type { Anchors } from "../anchors/anchors";
import { isAboutCommit } from "../commits/decided";
import type { Catalog } from "../index/catalog";
import { linesOverlap } from "../records/citations";
import type { Layout } from "../store/layout";
import type { Decision, Ledger } from "../store/ledger";
import { isDerived, isRetired } from "../store/path-facts";
import { contentHash } from "../text/hashes";
import { inline } from "../text/markdown";
import { captionsOf } from "./captions";
import { isForgottenIn } from "./lesson-state";
import { OutdatedNotes } from "./outdated-notes";
import { OverruledSources } from "./overruled-sources";
import { answersQuoting, isAnswer } from "./quoting-answers";
import { isCurrentIn, resolveDecisions, retractedIn, type Resolved } from "./resolve-decisions";
import { SharedNotes } from "./shared-notes";
import { saidInTest } from "./statements";

interface StatusOptions {
  layout: Layout;
  catalog: Catalog;
  ledger: Ledger;
  anchors: Anchors;
}

interface Known {
  resolved: Resolved;
  outdated: OutdatedNotes;
  overruled: OverruledSources;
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

  hidden(): ReadonlySet<number> {
    this.current();
    return this.options.catalog.collection.hidden;
  }

  forgottenEntries(): Entry[] {
    return Array.from(this.hidden(), (slot) => this.options.catalog.collection.table.item(slot).entry);
  }

  /** The entries of records that were forgotten or superseded. Nothing quotes one as if it held. A history leaves out only the forgotten. */
  unquotable(): Entry[] {
    return [...this.forgottenEntries(), ...this.supersededEntries()].filter(({ layer }) => layer === "raw");
  }

  /** Those of them from which nothing is learnt either. The other statements of a message stand when one of them loses a contradiction. */
  withdrawnLines(): Source[] {
    const [{ settlements }, forgotten] = [this.current(), new Set(this.forgottenEntries().map(({ id }) => id))];
    return this.unquotable().filter(({ id }) => forgotten.has(id) || !settlements.has(id));
  }

  /** Whether no person stands behind it. They do behind whatever they wrote, said, edited, shared, pinned or chose, and a digest may retell any of that. */
  isAgents(entry: Entry): boolean {
    const { pins, winners } = this.current();
    const folder = this.options.layout.localFolderOf(entry.path);
    const record = this.options.catalog.records.get(entry.path);
    const ids = folder === "raw" ? [entry.id] : (record?.ids ?? []);
    if (ids.some((id) => pins.has(id) || winners.has(id))) return false;
    if (folder === INBOX_FOLDER) return record?.byAgent === "untouched";
    return folder === "raw" && entry.agent !== PERSON_AGENT && entry.role === "turn" && entry.speaker === "assistant";
  }

  /** The lines behind the insights and lessons that were corrected, edited or reversed. Whatever else was learnt from them stands. */
  overruledLines(): Source[] {
    return this.refreshed().overruled.lines();
  }

  /** The id of the note that overrules what this record or digest says. */
  overruledBy(entry: Entry): string | undefined {
    return overrulerOf(entry, this.refreshed());
  }

  /** As the ledger has them. A fix that was marked wrong has no entry left. */
  retractedIds(): string[] {
    return retractedIn(this.options.ledger.decisions());
  }

  /** The decisions on the commits that were forgotten or superseded. They outlast a rebase, and cover a commit that the index leaves out. */
  endedCommits(): Decision[] {
    const [{ successors }, superseded] = [this.current(), this.supersededEntries()];
    const isSuperseded = (decision: Decision): boolean =>
      successors.has(decision.id) || superseded.some((entry) => isAboutCommit(decision, entry));
    return this.options.ledger.decisions().filter((each) => isCommitPath(each.path) && (each.action === "retract" || isSuperseded(each)));
  }

  /** The entries of one file that are not forgotten, in order. */
  visibleIn(path: string): Entry[] {
    const hidden = this.hidden();
    return this.options.catalog.entriesOf(path).flatMap(({ slot, entry }) => (hidden.has(slot) ? [] : [entry]));
  }

  isForgotten(entry: Pick<Entry, "id" | "path">): boolean {
    return isForgottenIn(this.current(), entry);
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
    const { pins, successors } = this.current();
    const disputes = new Map(this.openChallenges().flatMap(([note, old]) => [[note.id, old.id] as const, [old.id, note.id] as const]));
    const reasons = await this.options.anchors.staleReasons(entries);
    const known = this.refreshed();
    const outdated = await known.outdated.among(entries);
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
        ...(successors.has(entry.id) && { supersededBy: successors.get(entry.id) }),
        ...(change?.wholly && !successors.has(entry.id) && { supersededByGuess: true as const }),
        ...(disputes.has(entry.id) && { disputedBy: disputes.get(entry.id) }),
        ...(entry.commit && reverted[entry.id] && { revertedBy: reverted[entry.id] }),
        ...(isRetired(entry.path) && { retired: true as const }),
        ...(pins.has(entry.id) && { pinned: true as const }),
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
    return next && !this.hidden().has(next.slot) ? this.latestOf(next.entry, [...passed, entry.id]) : marked;
  }

  /** By id, for a context. What only its wording shows to be outdated stays in, so the change is quoted beside it. */
  async doubtsAbout(entries: Entry[]): Promise<ReadonlyMap<string, string[]>> {
    const changes = await this.refreshed().outdated.among(entries);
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
  async successorsOf(
    entries: Entry[],
    { accepts, wantedFor }: { accepts: (entry: Entry) => boolean; wantedFor: (claim: string, source: Entry) => boolean },
  ): Promise<Map<string, Entry>> {
    const { resolved, outdated, overruled } = this.refreshed();
    const successors = new Map<string, Entry>();
    for (let asked = entries; asked.length > 0;) {
      const changes = await outdated.among(asked);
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

  /** The statements of digests and insights that someone has forgotten or superseded, as they were written. */
  withdrawnStatements(): string[] {
    return this.options.ledger
      .decisions()
      .filter(({ action, path }) => action !== "pin" && isDerived(path))
      .map(({ text }) => withoutBullet(text));
  }

  /** A test of whether the archivist may still say this, which it may not once someone has forgotten or superseded it. */
  statementTest(): (statement: { id?: string; text?: string; sources: Source[] }) => boolean {
    const { catalog } = this.options;
    const { settlements, retractedIds } = this.current();
    const [wasSaid, superseded] = [saidInTest(this.withdrawnStatements()), this.supersededEntries()];
    return ({ id, text = "", sources }) => {
      if (wasSaid(text)) return false;
      if (id !== undefined) return !retractedIds.has(id);
      return !superseded.some((entry) => {
        // The other findings of a message stand when one of them loses.
        const lost = settlements.get(entry.id)?.statement;
        if (lost !== undefined && lost !== inline(text)) return false;
        const isProposal = entry.document === "inbox" && !catalog.records.get(entry.path)?.byAgent;
        return sources.some((source) => linesOverlap(source, entry)) || (isProposal && entry.text.startsWith(inline(text)));
      });
    };
  }

  /** Changes whenever `statementTest` or `withdrawnLines` would say something else of a statement with no id. */
  withdrawalsStamp(): string {
    const [{ ledger }, { settlements }, superseded] = [this.options, this.current(), this.supersededEntries()];
    const entries = [...this.forgottenEntries().filter((entry) => entry.layer === "raw" && !isAnswer(entry)), ...superseded];
    const lines = entries.map(({ id, hash, startLine, endLine }) => [id, hash, startLine, endLine, settlements.has(id)].join());
    return contentHash(JSON.stringify([ledger.decisions().map(({ action, id, time }) => [action, id, time]), lines.sort()]));
  }

  private supersededEntries(): Entry[] {
    return [...this.current().successors.keys()].flatMap((id) => this.options.catalog.find(id)?.entry ?? []);
  }

  private refreshed(): Known {
    const { catalog, ledger, layout } = this.options;
    const decisions = ledger.decisions();
    if (this.cached?.version === catalog.version && this.cached.decisions === decisions) return this.cached;
    const resolved = resolveDecisions(decisions, {
      records: catalog.records,
      exists: (path) => catalog.has(path),
      commitsWith: (messageHash) => catalog.commitsWith(messageHash),
      entriesOf: (path) => catalog.entriesOf(path).map(({ entry }) => entry),
      ownerOf: (id) => catalog.ownerOf(id),
    });
    const forgotten = [...resolved.forgotten].flatMap(([path, ids]) => catalog.entriesOf(path).filter(({ entry }) => ids.has(entry.id)));
    const answers = forgotten.length > 0 ? answersQuoting(() => forgotten.map(({ entry }) => entry), catalog.collection.table) : [];
    catalog.collection.hidden = new Set([...forgotten.map(({ slot }) => slot), ...answers]);
    const isAgents = (entry: Entry): boolean => this.isAgents(entry);
    const outdated = new OutdatedNotes(catalog, resolved, isAgents);
    const overruled = new OverruledSources({ layout, catalog, resolved, decisions, isAgents });
    this.cached = { version: catalog.version, decisions, resolved, outdated, overruled };
    return this.cached;
  }
}
