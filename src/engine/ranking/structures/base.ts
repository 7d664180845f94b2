import { ROLES } from "../../../api/entry";
import { byRecency } from "../../index/top-slots";
import { LANGUAGES } from "../../text/language";
import { NEUTRAL_IMPORTANCE, type Candidate } from "../item-facts";
import type { ItemStore } from "../item-store";
import type { Configurable, Options, Tuning } from "../options";
import type { Structure } from "../stages";

export interface StructureType<Own extends Options = Options> extends Configurable<Own> {
  /** The options that decide what is stored. A change to any other needs no rebuild. */
  shaping: string[];
  /** It searches by the index of neighbours, which is otherwise kept only for the insertion stages. */
  usesNeighbours?: true;
  /** Why it may miss an entry that it holds. */
  blindSpot?: string;
  create(holdings: ItemStore, options: Own & Tuning): Structure;
}

/** What all structures do alike. */
export function baseStructure(holdings: ItemStore): Omit<Structure, "retrieve"> {
  const { collection, indexes } = holdings;
  const { table } = collection;
  const sorted = (candidates: Candidate[]): Candidate[] =>
    candidates.toSorted((one, other) => other.score - one.score || byRecency(table, one.slot, other.slot) || byPlace(one.slot, other.slot));
  const byPlace = (one: number, other: number): number => (table.item(one).entry.id < table.item(other).entry.id ? -1 : 1);
  return {
    sorted,
    reweighed: (candidates, scoreOf) => sorted(candidates.map((candidate, at) => ({ ...candidate, score: scoreOf(candidate, at) }))),
    latest(filter, limit) {
      const allowed = collection.allowed(filter);
      return sorted(table.living().flatMap((slot) => (allowed[slot] ? [{ slot, score: 0 }] : [])))
        .slice(0, limit)
        .map(({ slot }) => slot);
    },
    similar: (item, most) => indexes.neighbours?.similar(item, most) ?? [],
    linked: (slot, types) => holdings.walks?.linked(slot, types) ?? [],
    pageRank: (seeds) => holdings.walks?.rankFrom(seeds) ?? new Map<number, number>(),
    item: (slot) => table.item(slot),
    summary(slot) {
      const { time, terms, role, layer, language, asking, substance, previous, next } = table.columns;
      return {
        time: time[slot],
        terms: terms[slot],
        role: ROLES[role[slot]],
        isCommit: layer[slot] === table.codeOf("commit"),
        language: LANGUAGES[language[slot]],
        asking: asking[slot],
        substance: substance[slot],
        previous: previous[slot],
        next: next[slot],
      };
    },
    vitals(slot) {
      const touched = table.columns.time[slot];
      const unscored = { importance: NEUTRAL_IMPORTANCE, heat: 0, priority: 0, force: false, visits: 0, touched, entries: 1 };
      return indexes.lives?.vitals(slot, touched) ?? unscored;
    },
    shape: (item) => [item],
    insert: (item) => holdings.insert(item),
    remove: (slot) => holdings.remove(slot),
    retire(slot, by, how) {
      for (const index of holdings.added) index.handOver?.(slot, by, how);
      holdings.remove(slot);
    },
    has: (slot) => table.columns.alive[slot] === 1,
    size: () => table.count,
    living: () => table.living(),
    status: () => Object.assign({ items: table.count }, ...holdings.added.map((index) => index.status?.())) as Record<string, number>,
    optimize: () => holdings.added.forEach((index) => index.optimize?.()),
    graph: indexes.graph,
    tiers: indexes.tiers,
  };
}
