import { asUints, packSections, unpackSections } from "./binary";

/** A posting is one integer: the slot, then the term's count in the low byte. */
export const COUNT_BITS = 8;
export const COUNT_MASK = 255;

const NONE = new Uint32Array(0);

/** The inverted index: flat, sorted arrays that are used straight from the snapshot, and a map of what was added since. */
export class Postings {
  private readonly terms: string;
  private readonly termStarts: Uint32Array;
  private readonly listStarts: Uint32Array;
  private readonly lists: Uint32Array;
  private readonly added = new Map<string, number[]>();

  constructor(saved?: Buffer) {
    const [terms, ...arrays] = saved ? unpackSections(saved) : [];
    this.terms = terms?.toString("utf16le") ?? "";
    [this.termStarts, this.listStarts, this.lists] = saved ? arrays.map(asUints) : [Uint32Array.of(0), Uint32Array.of(0), NONE];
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
    const [saved, added] = [this.savedOf(term), this.added.get(term)];
    if (!added) return saved;
    const both = new Uint32Array(saved.length + added.length);
    both.set(saved);
    both.set(added, saved.length);
    return both;
  }

  /** A term's last few slots and its number of postings, in a time that does not grow with the list. */
  latest(term: string, most: number): { slots: number[]; frequency: number } {
    const [saved, added = []] = [this.savedOf(term), this.added.get(term)];
    const slots = [...saved.slice(-most), ...added.slice(-most)].slice(-most).map((posting) => posting >>> COUNT_BITS);
    return { slots, frequency: saved.length + added.length };
  }

  startingWith(prefix: string): string[] {
    const terms = new Set<string>();
    for (let at = this.firstFrom(prefix); this.termAt(at)?.startsWith(prefix); at++) terms.add(this.termAt(at) as string);
    for (const term of this.added.keys()) if (term.startsWith(prefix)) terms.add(term);
    return [...terms].sort();
  }

  encode(renumbered: Uint32Array): Buffer {
    let size = this.lists.length;
    for (const list of this.added.values()) size += list.length;
    const lists = new Uint32Array(size);
    const [terms, termStarts, listStarts] = [[] as string[], [0], [0]];
    let filled = 0;
    for (const term of this.startingWith("")) {
      for (const posting of this.of(term)) {
        const slot = renumbered[posting >>> COUNT_BITS];
        if (slot) lists[filled++] = (slot << COUNT_BITS) | (posting & COUNT_MASK);
      }
      if (filled === listStarts[terms.length]) continue;
      termStarts.push(termStarts[terms.length] + term.length);
      listStarts.push(filled);
      terms.push(term);
    }
    return packSections([
      Buffer.from(terms.join(""), "utf16le"),
      Uint32Array.from(termStarts),
      Uint32Array.from(listStarts),
      lists.subarray(0, filled),
    ]);
  }

  private savedOf(term: string): Uint32Array {
    const at = this.firstFrom(term);
    return this.termAt(at) === term ? this.lists.subarray(this.listStarts[at], this.listStarts[at + 1]) : NONE;
  }

  private termAt(at: number): string | undefined {
    return at + 1 < this.termStarts.length ? this.terms.slice(this.termStarts[at], this.termStarts[at + 1]) : undefined;
  }

  private firstFrom(term: string): number {
    let [low, high] = [0, this.termStarts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.termAt(middle) as string) < term) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
