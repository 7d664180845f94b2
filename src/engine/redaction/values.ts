import { matchAt, skip } from "./scan";

export interface Value {
  start: number;
  /** The value is judged by its beginning alone, so that turning down a flood of long ones stays linear. */
  head: string;
  quoted: boolean;
  end: () => number;
}

export const HEAD_LENGTH: number = 96;
const OPENING_QUOTE = /(?:[bfru@](?=["']))?(\\{0,7})(["'`])/y;
const QUOTE_OR_BREAK = /["'`\r\n]/g;
// Stops at white space, a quote, and anything from general punctuation up, which is where Chinese prose goes on.
const BARE_RUN = /[^\s"'`\\&;,<\]\u2000-\uffff]*/y;
// Inside a value, these are part of it unless they start the next `name=`, a tag, a link target, or an escaped break or quote.
const JOINER = /[&;,]{1,8}(?![\w.[\]-]{1,40}[=:]|\w{1,20} \w{1,20}=)(?=[\w!#%*+@^~-])|<(?=\d)|\](?!\()|\\\\?(?=[^\snrtu"'`\\])/y;
const CLOSERS: Record<string, string> = { ")": "(", "]": "[", "}": "{", ">": "<" };

/** The quoted or bare value at a position. Quotes may be escaped, as they are in JSON inside JSON. */
export function readValue(text: string, at: number): Value {
  const opening = matchAt(text, OPENING_QUOTE, at);
  const start = at + (opening?.[0].length ?? 0);
  const closing = opening ? closingQuote(text, start, opening[2], opening[1].length) : -1;
  if (closing >= 0) return { start, head: text.slice(start, Math.min(closing, start + HEAD_LENGTH)), quoted: true, end: () => closing };
  const window = text.slice(start, start + HEAD_LENGTH);
  return { start, head: window.slice(0, bareEnd(window, 0)), quoted: false, end: () => bareEnd(text, start) };
}

function closingQuote(text: string, start: number, quote: string, depth: number): number {
  QUOTE_OR_BREAK.lastIndex = start;
  while (QUOTE_OR_BREAK.test(text)) {
    const at = QUOTE_OR_BREAK.lastIndex - 1;
    if (text[at] === "\r" || text[at] === "\n") break;
    if (text[at] !== quote) continue;
    let slashes = 0;
    while (text[at - slashes - 1] === "\\") slashes++;
    if (slashes < depth) break;
    if ((slashes - depth) % (2 * depth + 2) === 0) return at - depth;
  }
  return -1;
}

function bareEnd(text: string, start: number): number {
  let end = skip(text, BARE_RUN, start);
  for (let next = skip(text, JOINER, end); next > end && end > start; next = skip(text, JOINER, end)) end = skip(text, BARE_RUN, next);
  // The sentence, link or object around the value keeps its closing marks.
  const head = text.slice(start, Math.min(end, start + HEAD_LENGTH));
  for (; end > start; end--) {
    const last = text[end - 1];
    if (!(last === "." || last === ":" || last === "|" || (last in CLOSERS && !head.includes(CLOSERS[last])))) break;
  }
  return end;
}
