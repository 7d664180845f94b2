import type { Fill } from "./binary";
import { NO_POSTINGS, packTermLists, TermLists } from "./term-lists";

/** A posting is one integer: the slot, then the term's count in the low byte. */
export const COUNT_BITS = 8;
export const COUNT_MASK = 255;

/** The inverted index: the snapshot's lists, those of the changes saved beside it, and a map of what was added since. */
export class Postings {
  private readonly saved: TermLists[];
  private readonly recent: TermLists[];
  private readonly added = new Map<string, number[]>();

  constructor(snapshot?: Buffer, recent?: Buffer, fill?: Fill) {
    this.recent = recent ? [new TermLists(recent)] : [];
    this.saved = snapshot ? [new TermLists(snapshot, fill), ...this.recent] : [];
  }

  /** Slots arrive in rising order, so a repeat is always at the end of its list. */
  add(slot: number, term: string): void {
    const list = this.added.get(term);
    const last = list?.[list.length - 1] ?? 0;
    if (!list) this.added.set(term, [(slot << COUNT_BITS) | 1]);
    else if (last >>> COUNT_BITS !== slot) list.push((slot << COUNT_BITS) | 1);
    else if ((last & COUNT_MASK) < COUNT_MASK) list[list.length - 1]++;
  }

  /** Includes the postings of removed items. */
  of(term: string): Uint32Array {
    const parts = this.partsOf(term, this.saved);
    if (parts.length <= 1 && !Array.isArray(parts[0])) return parts[0] ?? NO_POSTINGS;
    return joinedLists(parts);
  }

  /** A term's last few slots and its number of postings, in a time that does not grow with the list. */
  latest(term: string, most: number): { slots: number[]; frequency: number } {
    const parts = this.partsOf(term, this.saved);
    const last = parts.flatMap((part) => [...part.slice(-most)]).slice(-most);
    return { slots: last.map((posting) => posting >>> COUNT_BITS), frequency: lengthOf(parts) };
  }

  startingWith(prefix: string, among = this.saved): string[] {
    const terms = new Set(among.flatMap((lists) => lists.startingWith(prefix)));
    for (const term of this.added.keys()) if (term.startsWith(prefix)) terms.add(term);
    return [...terms].sort();
  }

  /** `renumbered` gives each slot's saved one, or 0 to drop it. */
  encode(renumbered: (slot: number) => number, among = this.saved): Buffer {
    const lists = new Uint32Array(among.reduce((sum, { size }) => sum + size, lengthOf([...this.added.values()])));
    const [terms, listStarts] = [[] as string[], [0]];
    const readers = among.map((each) => each.inOrder());
    let filled = 0;
    for (const term of this.startingWith("", among)) {
      for (const part of this.partsOf(term, readers)) {
        for (let at = 0; at < part.length; at++) {
          const slot = renumbered(part[at] >>> COUNT_BITS);
          if (slot) lists[filled++] = (slot << COUNT_BITS) | (part[at] & COUNT_MASK);
        }
      }
      if (filled === listStarts[terms.length]) continue;
      listStarts.push(filled);
      terms.push(term);
    }
    return packTermLists(terms, listStarts, lists.subarray(0, filled));
  }

  /** The postings of the living items that the snapshot lacks. */
  encodeRecent(alive: Uint8Array): Buffer {
    return this.encode((slot) => alive[slot] * slot, this.recent);
  }

  private partsOf(term: string, among: Pick<TermLists, "of">[]): (Uint32Array | number[])[] {
    return [...among.map((lists) => lists.of(term)), this.added.get(term) ?? NO_POSTINGS].filter(({ length }) => length > 0);
  }
}

export function joinedLists(parts: ArrayLike<number>[]): Uint32Array {
  const all = new Uint32Array(lengthOf(parts));
  parts.reduce((filled, part) => (all.set(part, filled), filled + part.length), 0);
  return all;
}

function lengthOf(parts: ArrayLike<number>[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}
