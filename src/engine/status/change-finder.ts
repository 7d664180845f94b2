import { LRUCache } from "lru-cache";
import type { Entry } from "../../api/entry";
import type { Catalog } from "../index/catalog";
import { newestFirst } from "../index/manifest";
import { REASON } from "../language/cues";
import type { ReportedChange } from "../language/reported-changes";
import { isWrittenNote } from "../store/path-facts";
import { sentencesOf } from "../text/sentences";
import { isTelling, tokenize } from "../text/tokenizer";

type Change = ReportedChange & { path: string; rank: number };

const MOST_CHANGES = 2000;
const MOST_CANDIDATES = 16;
const MOST_OTHER_WORDS = 7;

/** Finds the few reported changes that may concern an entry. It is good for one version of the catalog. */
export class ChangeFinder {
  private readonly byTerm = new Map<string, Change[]>();
  private readonly entries = new Map<string, Map<string, Entry>>();
  /** By text. A search asks about each of its hits twice. */
  private readonly recent = new LRUCache<string, Change[]>({
    max: 128,
    memoMethod: (text) => [
      ...new Set(sentencesOf(text).flatMap((sentence) => sentence.split(REASON).flatMap((part) => this.resembling(part)))),
    ],
  });

  constructor(private readonly catalog: Catalog) {
    const all = [...catalog.records.values()]
      .filter((record) => record.changes && isWrittenNote(record))
      .sort(newestFirst)
      .flatMap(({ path, changes = [] }) => changes.toReversed().map((change) => ({ ...change, path })));
    all.slice(0, MOST_CHANGES).forEach((reported, rank) => {
      const change = { ...reported, rank };
      for (const term of new Set([...change.subject, ...change.rivals, ...change.gone.flat()]))
        if (!this.byTerm.get(term)?.push(change)) this.byTerm.set(term, [change]);
    });
  }

  /** The entries that report a change in much the same words as a sentence of this one, or give up something that it names. Reading them properly is far slower. */
  near({ id, text }: Entry): Entry[] {
    if (this.byTerm.size === 0) return [];
    return this.recent
      .memo(text)
      .filter((change) => change.id !== id)
      .sort((one, other) => one.rank - other.rank)
      .slice(0, MOST_CANDIDATES)
      .flatMap((change) => this.entriesOf(change.path).get(change.id) ?? []);
  }

  private resembling(sentence: string): Change[] {
    const [terms, candidates] = [new Set<string>(), new Set<Change>()];
    let [words, lastStart] = [0, -1];
    for (const { term, kind, start } of tokenize(sentence)) {
      if (!isTelling(kind)) continue;
      if (start !== lastStart) words++;
      lastStart = start;
      const changes = this.byTerm.get(term);
      if (!changes || terms.has(term)) continue;
      terms.add(term);
      for (const change of changes) candidates.add(change);
    }
    const isSaid = (term: string): boolean => terms.has(term);
    return [...candidates].filter(({ subject, rivals, gone }) => {
      if (gone.some((thing) => thing.length > 0 && thing.every(isSaid))) return true;
      if (words < 2 || words - subject.length > MOST_OTHER_WORDS) return false;
      const shared = subject.filter(isSaid).length;
      const missing = subject.length - shared;
      return words - shared <= MOST_OTHER_WORDS && (shared > missing || (missing <= 2 && rivals.some(isSaid)));
    });
  }

  private entriesOf(path: string): Map<string, Entry> {
    const entries = this.entries.get(path) ?? new Map(this.catalog.entriesOf(path).map(({ entry }) => [entry.id, entry]));
    this.entries.set(path, entries);
    return entries;
  }
}
