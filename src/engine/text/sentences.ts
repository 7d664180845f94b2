/** Any full stop, question mark or exclamation mark, be it that of "e.g.". It is for cutting text that may be code or output. */
export const STOP = String.raw`[.!?]\s|[。！？]`;
/** In prose. */
const SENTENCE_END = String.raw`(?<!\b(?:e\.g|i\.e|vs|cf|approx|Mr|Ms|Dr))(?<!\.\.)[.!?]["”')]?(?=\s|$)|[。！？]`;
/** Not a colon or a dash, since what follows one may spell out what came before, as in "Never commit secrets: keys and tokens". */
export const CLAUSE_END = new RegExp(String.raw`${SENTENCE_END}|[,;](?!\w)\s?|[，；\n]`);
export const CLAUSE_END_OR_COLON = new RegExp(String.raw`${CLAUSE_END.source}|:(?:\s|$)|：`);
export const DASH = " [-–—] |—";

/** Words that are not the speaker's own. */
export const QUOTATION = /"[^"\n]{0,300}"|“[^”\n]{0,300}”|「[^」\n]{0,300}」|`[^`\n]{0,300}`/g;
/** Finds a question anywhere in a text. Chinese needs no mark for one. */
export const ASKS = /[?？]|[吗嗎呢](?![\w\u4e00-\u9fff])/;
const ENDS_BY_ASKING = new RegExp(String.raw`(?:${ASKS.source})[^\p{L}\p{N}\x60]{0,8}$`, "u");

const AFTER_A_STOP = new RegExp(String.raw`(?<=${STOP}|\n)`);
const CODE = "`[^`\\n]*`";
const CODE_OR_END = new RegExp(`${CODE}|${SENTENCE_END}`, "g");
/** A sentence may end in one of these too, but not before lower case. */
const ABBREVIATED = String.raw`(?<=\b(?:\w\.\w|etc|incl|esp|Inc|Ltd))\.\)? \p{Ll}`;
/** The next line starts in lower case, or this one is full and the next starts no block. */
const WRAPPED = String.raw`(?<=[^\s:\x60|])\n(?: {0,8}\p{Ll}|(?<=.{60}\n) {0,8}[\p{L}("[])`;
const CODE_OR_PROSE_END = new RegExp(String.raw`${CODE}|(?!${ABBREVIATED}|${WRAPPED})(?:${SENTENCE_END}|[।؟\n])[”」』）]*\s*`, "gu");

/** With the space after each, so that they join up to the text. A list's number stays with what it numbers. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let isOpen = false;
  for (const piece of cutAfter(CODE_OR_PROSE_END, text)) {
    sentences.push(isOpen ? sentences.pop() + piece : piece);
    isOpen = !/\p{L}/u.test(piece);
  }
  return sentences;
}

/** One line, cut at every end. A rule's id is made from such a piece, so another cut would bring forgotten rules back. */
export function cutAtSentenceEnds(line: string): string[] {
  return cutAfter(CODE_OR_END, line);
}

function cutAfter(codeOrEnd: RegExp, text: string): string[] {
  const ends = [...text.matchAll(codeOrEnd)].flatMap(({ 0: mark, index }) => (mark.startsWith("`") ? [] : index + mark.length));
  return [...ends, text.length].map((end, at) => text.slice(ends[at - 1] ?? 0, end)).filter(Boolean);
}

/** Lines, cut again after each `STOP`. They join up to the text. */
export function cutAtStops(text: string): string[] {
  return text.split(AFTER_A_STOP);
}

export function isQuestion(sentence: string): boolean {
  return ENDS_BY_ASKING.test(sentence.trimEnd());
}

/** The share of a record that is questions. Most records are code or output, so nothing may follow the mark. */
export function askingShare(text: string): number {
  const questions = cutAtStops(text).filter((piece) => /[?？]\s?$/.test(piece));
  return questions.join("").length / Math.max(1, text.length);
}

export function withoutFullStop(sentence: string): string {
  return sentence.replace(/[.。]$/, "");
}
