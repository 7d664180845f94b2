import { asUints, packSections, unpackSections, alreadyFilled, type Fill } from "./binary";

export const NO_POSTINGS = new Uint32Array(0);

/** Sorted terms with their postings, in flat arrays that are used straight from the saved bytes. */
export class TermLists {
  private readonly termStarts: Uint32Array;
  private readonly listStarts: Uint32Array;
  private readonly lists: Uint32Array;
  private readonly termBytes: Buffer;
  private terms?: string;

  constructor(
    saved: Buffer,
    private readonly fill: Fill = alreadyFilled,
  ) {
    const [terms, termStarts, listStarts, lists] = unpackSections(saved, fill);
    this.termBytes = terms;
    [this.termStarts, this.listStarts, this.lists] = [fill(termStarts), fill(listStarts), lists].map(asUints);
  }

  /** How many postings there are. */
  get size(): number {
    return this.lists.length;
  }

  of(term: string): Uint32Array {
    const at = this.firstFrom(term);
    return this.termAt(at) === term ? this.listAt(at) : NO_POSTINGS;
  }

  /** The same with no search, for a caller that asks for every term here, and any others, in order. */
  inOrder(): Pick<TermLists, "of"> {
    let at = 0;
    return { of: (term) => (this.termAt(at) === term ? this.listAt(at++) : NO_POSTINGS) };
  }

  startingWith(prefix: string): string[] {
    const terms: string[] = [];
    for (let at = this.firstFrom(prefix); this.termAt(at)?.startsWith(prefix); at++) terms.push(this.termAt(at) as string);
    return terms;
  }

  private listAt(at: number): Uint32Array {
    return this.fill(this.lists.subarray(this.listStarts[at], this.listStarts[at + 1]));
  }

  private termAt(at: number): string | undefined {
    this.terms ??= this.fill(this.termBytes).toString("utf16le");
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

/** `listStarts` ends with the length of `lists`. */
export function packTermLists(terms: string[], listStarts: number[], lists: Uint32Array): Buffer {
  const termStarts = new Uint32Array(terms.length + 1);
  terms.forEach(({ length }, at) => (termStarts[at + 1] = termStarts[at] + length));
  return packSections([Buffer.from(terms.join(""), "utf16le"), termStarts, Uint32Array.from(listStarts), lists]);
}
