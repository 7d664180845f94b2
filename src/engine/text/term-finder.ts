import { BEYOND_ASCII, rootOf, tokenize } from "./tokenizer";

export interface Found<Term> {
  term: Term;
  start: number;
  end: number;
}

/** Looking for more roots than this takes longer than reading every word. */
const MOST_ROOTS = 40;

/** Finds a few terms in many texts. No token spans a space, so only the words that hold a term's root are cut into tokens, each once. */
export class TermFinder<Term> {
  private readonly roots: string[];
  private readonly known = new Map<string, Found<Term>[]>();

  constructor(private readonly bySpelling: ReadonlyMap<string, Term>) {
    this.roots = [...new Set(Array.from(bySpelling.keys(), rootOf))].filter(Boolean);
  }

  /** In the order of the text. */
  in(text: string): Found<Term>[] {
    const found: Found<Term>[] = [];
    // Accents and other scripts hide a root.
    const stretches = this.roots.length > MOST_ROOTS || BEYOND_ASCII.test(text) ? linesOf(text) : wordsHolding(this.roots, text);
    for (const { offset, stretch } of stretches)
      for (const { term, start, end } of this.read(stretch)) found.push({ term, start: offset + start, end: offset + end });
    return found;
  }

  private read(stretch: string): Found<Term>[] {
    let found = this.known.get(stretch);
    if (found) return found;
    this.known.set(stretch, (found = []));
    for (const { term: spelling, start, end } of tokenize(stretch)) {
      const term = this.bySpelling.get(spelling);
      if (term) found.push({ term, start, end });
    }
    return found;
  }
}

interface Stretch {
  offset: number;
  stretch: string;
}

function linesOf(text: string): Stretch[] {
  return Array.from(text.matchAll(/.+/g), ({ 0: stretch, index }) => ({ offset: index, stretch }));
}

const SPACE = 32;

function wordsHolding(roots: string[], text: string): Stretch[] {
  const lowered = text.toLowerCase();
  const words: Stretch[] = [];
  for (const root of roots) {
    for (let start, end = 0; (start = lowered.indexOf(root, end)) >= 0;) {
      end = start + root.length;
      while (start > 0 && text.charCodeAt(start - 1) > SPACE) start--;
      while (end < text.length && text.charCodeAt(end) > SPACE) end++;
      words.push({ offset: start, stretch: text.slice(start, end) });
    }
  }
  return words.sort((one, other) => one.offset - other.offset).filter(({ offset }, at) => at === 0 || offset > words[at - 1].offset);
}
