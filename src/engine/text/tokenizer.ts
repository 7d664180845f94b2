import { stemmer as stemArabic } from "@orama/stemmers/arabic";
import { stemmer as stemRussian } from "@orama/stemmers/russian";
import { stem as stemEnglish } from "porter2";
import { UNSPACED_OR_KOREAN } from "../../platform/strings";
import { STOP_WORDS } from "./stop-words";

/**
 * `word`: a plain word, or a pair of characters in a script without spaces. `whole`: an identifier, path or version, or a segment
 * of one. `part`: a word inside those. `letter`: one character of a longer run. `stop`: too common to tell notes apart.
 */
export type TokenKind = "word" | "whole" | "part" | "letter" | "stop";

export interface Token {
  term: string;
  kind: TokenKind;
  /** Where the token is in the text. The parts of an identifier all have the identifier's place. */
  start: number;
  end: number;
}

type Term = Pick<Token, "term" | "kind">;

const LETTER = String.raw`[[\p{L}\p{N}\p{M}_]--[${UNSPACED_OR_KOREAN}\uFE0F]]`;
const IDEOGRAPH = /^[\p{sc=Han}\p{sc=Hangul}]/u;
// The second form is a Korean syllable as macOS spells it in file names.
const CHARACTER = /[\u1100-\u115F][\u1160-\u11FF]+|[^][\p{M}ﾞﾟ]*/gu;
/** Dashes, curly quotes and ellipses are let through, since they are in no token. */
export const BEYOND_ASCII = /[\x80-\u200f\u2028-\uffff]/;
/** Letters that Unicode does not take apart, as they are typed on a keyboard without them. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  ı: "i",
  đ: "d",
  ð: "d",
  ħ: "h",
  ł: "l",
  ø: "o",
  ŧ: "t",
  æ: "ae",
  œ: "oe",
  þ: "th",
  ə: "e",
  ς: "σ",
  // Persian and Arabic keyboards give different code points for these two.
  "\u06a9": "\u0643",
  "\u06cc": "\u064a",
};
const OWN_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const LONGEST_TERM = 120;
const CACHED_CHUNKS = 50_000;

interface Patterns {
  chunk: RegExp;
  wordBreak: RegExp;
}

/** For ASCII these match what the full ones do, and take far less time to compile and to run. */
const ASCII: Patterns = {
  chunk: /\w+(?:[.\-/\\:@]{1,3}\w+){0,40}(?:\+\+|#(?!\w))?/g,
  wordBreak: /[^A-Za-z\d]+|(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/,
};
let full: Patterns | undefined;

function patternsFor(text: string): Patterns {
  if (!BEYOND_ASCII.test(text)) return ASCII;
  return (full ??= {
    chunk: new RegExp(
      String.raw`([${UNSPACED_OR_KOREAN}][${UNSPACED_OR_KOREAN}\p{M}]*)|${LETTER}+(?:[.\-\/\\:@]{1,3}${LETTER}+){0,40}(?:\+\+|#(?!\w))?|\p{Extended_Pictographic}`,
      "gv",
    ),
    wordBreak: /[^\p{L}\p{N}\p{M}]+|(?<=[\p{Ll}\p{N}])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u,
  });
}

const termsByChunk = new Map<string, Term[]>();

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const pattern = patternsFor(text).chunk;
  pattern.lastIndex = 0;
  // `matchAll` would copy the pattern for each text, and most are one short line.
  for (let match; (match = pattern.exec(text));) {
    const { 0: chunk, 1: unspaced, index: start } = match;
    if (unspaced) addCharacterPairs(unspaced, start, tokens);
    else for (const { term, kind } of cachedTerms(chunk)) tokens.push({ term, kind, start, end: start + chunk.length });
  }
  return tokens;
}

export function isTelling(kind: TokenKind): boolean {
  return kind !== "stop" && kind !== "letter";
}

/** Lower case, without accents or width variants. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<!и)[\u0300-\u036f\u064b-\u0652\u0591-\u05c7]/g, "")
    .replace(/\s/g, "")
    .replace(OWN_LETTER, (letter) => PLAIN_LETTERS[letter])
    .normalize("NFC");
}

export function stem(folded: string): string {
  if (folded.length > LONGEST_TERM) return folded.slice(0, LONGEST_TERM);
  if (/^[a-z]+$/.test(folded)) return stemEnglish(folded);
  if (!BEYOND_ASCII.test(folded)) return folded;
  if (/^[а-я]+$/.test(folded)) return stemRussian(folded);
  return (/^\p{sc=Arabic}+$/u.test(folded) && stemArabic(folded)) || folded;
}

/** What a word in ASCII must hold, in lower case, to have this term. Stemming writes only these endings: dying is "die", and possibility "possibl". */
export function rootOf(term: string): string {
  return /^\w*/.exec(term)?.[0].replace(/(?<=.)(?:ie|[eiy])$|(?<=b)le?$/, "") ?? "";
}

function addCharacterPairs(run: string, offset: number, tokens: Token[]): void {
  const characters = run.match(CHARACTER) ?? [];
  const add = (written: string, kind: TokenKind, start: number): void => {
    const term = written.normalize("NFKC");
    tokens.push({ term, kind: STOP_WORDS.has(term) ? "stop" : kind, start, end: start + written.length });
  };
  let start = offset;
  characters.forEach((character, at) => {
    if (characters.length === 1) add(character, "word", start);
    else if (IDEOGRAPH.test(character)) add(character, "letter", start);
    if (at + 1 < characters.length) add(character + characters[at + 1], "word", start);
    start += character.length;
  });
}

function cachedTerms(chunk: string): Term[] {
  let terms = termsByChunk.get(chunk);
  if (!terms) {
    if (termsByChunk.size >= CACHED_CHUNKS) termsByChunk.clear();
    termsByChunk.set(chunk, (terms = termsOf(chunk.normalize("NFKC"))));
  }
  return terms;
}

function termsOf(chunk: string): Term[] {
  const parts = chunk.split(patternsFor(chunk).wordBreak).filter(Boolean);
  const plain = parts.length === 1 && !/[+#]$/.test(chunk);
  const terms = parts.map((part): Term => {
    const folded = fold(part);
    // Vietnamese "đơn" is not the "don" of "don't".
    const isStop = STOP_WORDS.has(folded) && part.toLowerCase().search(OWN_LETTER) < 0;
    return { term: stem(folded), kind: isStop ? "stop" : plain ? "word" : "part" };
  });
  if (!plain) {
    const versions = chunk.match(/(?<!\d)\d+(?:\.\d+)+/g) ?? [];
    const wholes = [chunk.replaceAll("\\", "/"), ...chunk.split(/[/\\:@]+/), ...chunk.split(/[/\\:@.]+/), ...versions];
    for (const term of new Set(wholes.map((whole) => stem(fold(whole))))) {
      if (!terms.some((part) => part.term === term)) terms.push({ term, kind: "whole" });
    }
  }
  return terms.filter(({ term }) => term !== "");
}
