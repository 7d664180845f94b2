import { CODE_SPAN } from "../../platform/markdown";

/** Any full stop, question mark or exclamation mark, be it that of "e.g.". It is for cutting text that may be code or output. */
export const STOP = String.raw`[.!?]\s|[。！？]`;
/** In prose. */
const SENTENCE_END = String.raw`(?<!\b(?:e\.g|i\.e|vs|cf|approx|Mr|Ms|Dr))(?<!\.\.)[.!?]["”')]?(?=\s|$)|[。！？।؟]`;
/** Not a colon, since the label before one belongs to what follows it. */
export const CLAUSE_END = new RegExp(String.raw`${SENTENCE_END}|[,;](?!\w)\s?|[，；\n]| [-–—] |—`);
export const CLAUSE_END_OR_COLON = new RegExp(String.raw`${CLAUSE_END.source}|:(?:\s|$)|：`);

/** Words that are not the speaker's own. */
export const QUOTATION = /"[^"\n]{0,300}"|“[^”\n]{0,300}”|「[^」\n]{0,300}」|`[^`\n]{0,300}`/g;
/** Finds a question anywhere in a text. Chinese needs no mark for one. */
export const ASKS = /[?？]|[吗嗎呢](?![\w\u4e00-\u9fff])/;
const ENDS_BY_ASKING = new RegExp(String.raw`(?:${ASKS.source})[^\p{L}\p{N}\x60]{0,8}$`, "u");

const AFTER_A_STOP = new RegExp(String.raw`(?<=${STOP}|\n)`);
/** A line that stops short may go on in lower case. Where each line is a thought, as in a typed message, give one line at a time. */
const LINE_END = String.raw`(?<![^\s:\x60|])\n|\n(?! {0,8}\p{Ll})`;
const CODE_OR_END = new RegExp(String.raw`${CODE_SPAN.source}|(?:${SENTENCE_END}|${LINE_END})\s*`, "gu");
/** A line ends in a comma, or is full and ends in a word with no label after it. The next starts no block. */
const WRAP = /\n(?:(?<=[,，、]\n)|(?<=.{49}[\w\p{Ll}]`?\n)(?![\w ]{1,25}:|\p{sc=Han}))(?= {0,8}(?!\d+[.)] |```)[\p{L}\p{N}_`("])/gu;

/** With the space after each, so that they join up to the text. A list's number stays with what it numbers. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let [from, last] = [0, 0];
  for (const { 0: mark, 1: ticks, index } of unwrapped(text).matchAll(CODE_OR_END)) {
    if (ticks) continue;
    const hasWords = /\p{L}/u.test(text.slice(last, index));
    last = index + mark.length;
    if (!hasWords) continue;
    sentences.push(text.slice(from, last));
    from = last;
  }
  return from < text.length ? [...sentences, text.slice(from)] : sentences;
}

/** With a space for each line break that only wraps a line. */
export function unwrapped(text: string): string {
  return text.replace(WRAP, " ");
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
