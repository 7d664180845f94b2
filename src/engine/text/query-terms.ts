import { formsOf } from "./irregular-forms";
import { tokenize, type Token, type TokenKind } from "./tokenizer";

export interface QueryTerm {
  /** The word as typed. */
  word: string;
  kind: TokenKind;
  /** Index terms that all count as this one: the word's own, then its irregular forms, and any completions or a corrected spelling. */
  spellings: string[];
  weight: number;
  /** The query ends in this word, so it may be unfinished. */
  last: boolean;
}

const WEIGHTS: Record<TokenKind, number> = { word: 1, whole: 0.7, part: 0.7, letter: 0.4, stop: 1 };
const CODE_SHAPED = /[_/\\@]|::|\w\.\w|\p{Ll}\p{Lu}|[+#]$|\d-|-\d|\p{L}\d{2}/u;

export function queryTerms(query: string): QueryTerm[] {
  const tokens = tokenize(query);
  const telling = tokens.filter(({ kind }) => kind !== "stop");
  const terms = new Map<string, QueryTerm>();
  for (const { term, kind, start, end } of telling.length > 0 ? telling : tokens) {
    const weight = Math.max(WEIGHTS[kind], terms.get(term)?.weight ?? 0);
    const spellings = kind === "word" ? formsOf(term) : [term];
    terms.set(term, { word: query.slice(start, end), kind, spellings, weight, last: end === query.length });
  }
  return [...terms.values()];
}

/** What the query names to the letter: quoted phrases, identifiers, paths and versions. */
export function queryLiterals(query: string): string[] {
  const quoted = [...query.matchAll(/["`“]([^"`“”]{2,200})["`”]/g)].map((match) => match[1].trim());
  const written = ({ start, end }: Token): string => query.slice(start, end);
  const code = [...new Set(tokenize(query).map(written))].filter((word) => CODE_SHAPED.test(word));
  return [...new Set([...quoted, ...code])].filter(Boolean);
}
