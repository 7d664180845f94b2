import { stem, tokenize, type Token, type TokenKind } from "./tokenizer";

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
/** In a search box, it may end in another mark than it starts with. */
export const QUOTED_PHRASE = /["`“]([^"`“”]*)["`”]/g;
export const CODE_SHAPED = /[_/\\@]|::|\w\.\w|\p{Ll}\p{Lu}|[+#]$|\d-|-\d|\p{L}\d{2}/u;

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
  const quoted = [...query.matchAll(QUOTED_PHRASE)].flatMap(([, phrase]) =>
    phrase.length >= 2 && phrase.length <= 200 ? phrase.trim() : [],
  );
  const written = ({ start, end }: Token): string => query.slice(start, end);
  const code = [...new Set(tokenize(query).map(written))].filter((word) => CODE_SHAPED.test(word));
  return [...new Set([...quoted, ...code])].filter(Boolean);
}

/** Forms that are more often another word, such as "left" and "bit", are not listed. */
const FAMILIES = `become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen,
  come came, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt, fight fought, find found, fly flew flown,
  forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone, grow grew grown, hang hung, hear heard,
  hide hid hidden, hold held, keep kept, know knew known, lose lost, make made, mean meant, meet met, overwrite overwrote overwritten,
  pay paid, rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent,
  show shown, sing sang sung, sleep slept, speak spoke spoken, spend spent, steal stole stolen, stick stuck, swim swam, take took taken,
  teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
  write wrote written, child children, index indices, man men, person people, woman women`;

let families: Map<string, string[]> | undefined;

/** A stemmed word, then its forms that no stemmer finds. A question asks what did "break", and the record says that it "broke". */
function formsOf(term: string): string[] {
  families ??= new Map(
    FAMILIES.split(/,\s+/).flatMap((family) => {
      const forms = family.split(" ").map(stem);
      return forms.map((form): [string, string[]] => [form, forms]);
    }),
  );
  return [...new Set([term, ...(families.get(term) ?? [])])];
}
