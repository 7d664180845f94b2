import { textPartOf } from "../store/entry-id";
import { subjectOf, type Decision, type Ledger } from "../store/ledger";
import type { Catalog } from "./catalog";

interface Verdicts {
  /** By an entry's present id, the ledger's decision that hides it. */
  retractions: Map<string, Decision>;
  /** By an entry's present id, the id of the note that replaces it. */
  successors: Map<string, string>;
}

/** Applies what the ledger and front matter say about entries: which are forgotten, and which replaced. */
export class Standing {
  private cached?: { version: number; decisions: Decision[]; verdicts: Verdicts };

  constructor(
    private readonly catalog: Catalog,
    private readonly ledger: Ledger,
  ) {}

  /** Also sets which slots the collection hides. */
  current(): Verdicts {
    const decisions = this.ledger.decisions();
    if (this.cached?.version !== this.catalog.version || this.cached.decisions !== decisions) {
      this.cached = { version: this.catalog.version, decisions, verdicts: this.resolve(decisions) };
    }
    return this.cached.verdicts;
  }

  hidden(): ReadonlySet<number> {
    this.current();
    return this.catalog.collection.hidden;
  }

  private resolve(decisions: Decision[]): Verdicts {
    const { records, collection } = this.catalog;
    const hidden = new Set<number>();
    const verdicts: Verdicts = { retractions: new Map(), successors: new Map() };
    const presentIds = new Map<string, string>();
    const entriesByPath = new Map<string, ReturnType<Catalog["entriesOf"]>>();
    for (const decision of decisions) {
      const candidates = this.pathsFor(decision).flatMap((path) => {
        if (!entriesByPath.has(path)) entriesByPath.set(path, this.catalog.entriesOf(path));
        return entriesByPath.get(path) ?? [];
      });
      const subject = subjectOf(
        decision,
        candidates.map(({ entry }) => entry),
      );
      if (!subject) continue;
      presentIds.set(decision.id, subject.id);
      if (decision.action !== "retract") continue;
      verdicts.retractions.set(subject.id, decision);
      for (const { slot, entry } of candidates) if (entry.id === subject.id) hidden.add(slot);
    }
    for (const { path, retracted, supersedes = [], ids } of records.values()) {
      if (retracted) for (const slot of collection.table.slotsOf(path)) hidden.add(slot);
      if (retracted || ids.length === 0 || verdicts.retractions.has(ids[0])) continue;
      for (const old of supersedes) {
        const wholeNote = records.get(this.catalog.ownerOf(old) ?? "")?.ids;
        for (const id of wholeNote ?? [presentIds.get(old) ?? old]) if (id !== ids[0]) verdicts.successors.set(id, ids[0]);
      }
    }
    collection.hidden = hidden;
    return verdicts;
  }

  /** Its own file or, when that is gone, any file that may hold the same text. */
  private pathsFor({ path, id }: Decision): string[] {
    if (this.catalog.records.has(path)) return [path];
    return [...this.catalog.records.values()]
      .filter(({ ids }) => ids.some((each) => each.startsWith(textPartOf(id))))
      .map((record) => record.path);
  }
}
