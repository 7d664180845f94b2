import type { Role } from "../../api/entry";
import { DAY_MS } from "../../platform/local-time";
import type { Language } from "../text/language";

export interface Candidate {
  slot: number;
  score: number;
  /** It is there as background, whatever the query. */
  isBackground?: true;
  /** A link led to it, so it need share nothing with the query. */
  linked?: true;
  /** Whether the cross-encoder finds it on the query's subject, if it read it. */
  related?: boolean;
}

export interface Neighbour {
  slot: number;
  /** 0 for unrelated text and 1 for equal text, with any model or none. */
  closeness: number;
}

/** What ranking may know of an item without decoding it. */
export interface ItemSummary {
  time: number;
  terms: number;
  role: Role;
  isCommit: boolean;
  language: Language;
  /** The share of a raw entry's text that is questions. */
  asking: number;
  /** The bytes of its entry's text, or 0 for a line that only gives a date. */
  substance: number;
  /** The neighbours' slots in its file, or 0. */
  previous: number;
  next: number;
}

/** What decides how long an item is kept, and where. */
export interface Vitals {
  importance: number;
  /** As it was scored on insertion. */
  heat: number;
  priority: number;
  force: boolean;
  /** How often it has been recalled. */
  visits: number;
  /** When it was last recalled, or else written. */
  touched: number;
  /** How many entries it is shown as. */
  entries: number;
}

/**
 * `mention` joins an item to a thing that it names, and `link` to a note that it links to or is part of. `relation` and `synonym` join
 * two things, and `related` two items.
 */
export const EDGE_TYPES = ["mention", "link", "relation", "synonym", "related"] as const;
export type EdgeType = (typeof EDGE_TYPES)[number];

/** For an item that no strategy has scored, on their scale of 0 to 1. */
export const NEUTRAL_IMPORTANCE = 0.5;

/** 1 now, and half as much with each half-life since. */
export function decay(time: number, now: number, halfLifeDays: number): number {
  return 0.5 ** (Math.max(0, now - time) / DAY_MS / Math.max(halfLifeDays, Number.EPSILON));
}

export function heatOf({ heat, importance, visits, touched }: Vitals, now: number, halfLifeDays: number): number {
  return (heat + importance + visits) * decay(touched, now, halfLifeDays);
}
