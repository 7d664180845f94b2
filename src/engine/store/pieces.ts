import { STOP } from "../text/sentences";
import { INSIDE_BLOCK, type Outline, type Section } from "./outline";

/** A stretch of a file that becomes one entry. Lines are indexes, the end included. */
export interface Piece {
  headings: string[];
  first: number;
  last: number;
  text: string;
  /** The header of the table that it starts in the middle of. */
  columns?: string;
  /** Set when it is nearly all source code, even from the middle of a long fence. */
  codeLanguage?: string;
}

/** Embedding models read 512 tokens. This leaves room for the heading path and for error in the estimate. */
const MOST_TOKENS = 400;
const UP_TO_A_STOP = new RegExp(`^.*(?:${STOP}|；)`, "s");
/** Of a piece's characters. With more prose than the rest, it is a note with an example. */
const LEAST_CODE_SHARE = 0.8;
const SAYS_SOMETHING = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;

/** `cuts` are lines where a piece must start. */
export function cutIntoPieces(lines: string[], outline: Outline, cuts: ReadonlySet<number> = new Set()): Piece[] {
  const tokensBefore = new Float64Array(lines.length + 1);
  lines.forEach((line, at) => (tokensBefore[at + 1] = tokensBefore[at] + embeddingTokensIn(line)));
  const fits = (from: number, to: number): boolean => tokensBefore[to] - tokensBefore[from] <= MOST_TOKENS;

  /** Cuts at the shallowest block boundaries there are, and packs the parts as full as they fit. */
  function* ranges(from: number, to: number): Generator<[number, number], void> {
    const isHeaderAndRow = to - from === 3 && outline.columns.has(to - 1) && !outline.columns.has(to - 2);
    if (fits(from, to) || to - from === 1 || (isHeaderAndRow && fits(from, to - 1) && fits(to - 1, to))) {
      yield [from, to];
      return;
    }
    const depth = outline.depths.subarray(from + 1, to).reduce((least, each) => Math.min(least, each), INSIDE_BLOCK);
    let [start, cut] = [from, from];
    for (let at = from + 1; at <= to; at++) {
      if (at < to && outline.depths[at] !== depth) continue;
      if (!fits(start, at) && cut > start) {
        yield* ranges(start, cut);
        start = cut;
      }
      cut = at;
    }
    yield* ranges(start, to);
  }

  const piecesOf = ({ headings, start, body, end, hasSubsections }: Section): Piece[] => {
    const pieces: Piece[] = [];
    let from = body;
    for (let at = body + 1; at <= end; at++) {
      if (at < end && !cuts.has(at)) continue;
      for (const [first, to] of ranges(from, at)) for (const piece of trimmed(lines, first, to, headings)) pieces.push(piece);
      from = at;
    }
    for (const piece of pieces) {
      piece.columns = outline.columns.get(piece.first);
      piece.codeLanguage = codeLanguageOf(lines, outline, piece);
    }
    if (pieces.length > 0 && body > start) pieces[0].first = start;
    // A heading with nothing under it may be all that the note says.
    const bare = pieces.length === 0 && !hasSubsections && body > start && headings.length > 0;
    return bare ? [{ headings, first: start, last: body - 1, text: headings[headings.length - 1] }] : pieces;
  };
  return outline.sections.flatMap(piecesOf);
}

function codeLanguageOf(lines: string[], { languages }: Outline, { first, last }: Piece): string | undefined {
  let [code, all] = [0, 0];
  let language: string | undefined;
  for (let at = first; at <= last; at++) {
    all += lines[at].length;
    if (languages[at]) code += lines[at].length;
    language ??= languages[at];
  }
  return code >= LEAST_CODE_SHARE * all ? language : undefined;
}

function trimmed(lines: string[], from: number, to: number, headings: string[]): Piece[] {
  let [first, last] = [from, to - 1];
  while (first <= last && isFiller(lines[first])) first++;
  while (first <= last && isFiller(lines[last])) last--;
  const text = lines.slice(first, last + 1).join("\n");
  const texts = first === last ? splitLongLine(text) : [text];
  return texts.filter((each) => SAYS_SOMETHING.test(each)).map((each) => ({ headings, first, last, text: each }));
}

/** A blank line, a rule, a comment or a link's definition: nothing that a reader of the note would see as text. */
function isFiller(line: string): boolean {
  return (
    line.length < 1000 && /^(-{3,}|\*{3,}|_{3,}|<!--[^>]*-->|\[[^^\]][^\]]*\]: (\S*[./#]\S*|<[^>]*>)( +["'(].*["')])?)?$/.test(line.trim())
  );
}

/** At the end of a sentence where there is one, else between words. */
function splitLongLine(line: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < line.length;) {
    let end = start;
    for (let tokens = 0; end < line.length && tokens < MOST_TOKENS; end++) tokens += tokensPerCharacter(line.charCodeAt(end));
    if (end < line.length) {
      const middle = (start + end) >> 1;
      const tail = line.slice(middle, end);
      end = middle + (UP_TO_A_STOP.exec(tail) ?? /^.*\s/s.exec(tail) ?? /^.*[^\ud800-\udbff]/s.exec(tail) ?? [tail])[0].length;
    }
    parts.push(line.slice(start, end).trimEnd());
    start = end;
  }
  return parts;
}

function embeddingTokensIn(line: string): number {
  let tokens = 0.25;
  for (let at = 0; at < line.length; at++) tokens += tokensPerCharacter(line.charCodeAt(at));
  return tokens;
}

function tokensPerCharacter(code: number): number {
  return code < 0x80 ? 0.25 : code < 0x2e80 ? 0.4 : 1;
}
