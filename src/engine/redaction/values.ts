import { MASKED } from "./masks.js";
import { anyOf, matchAt, skip } from "./scan.js";

export interface Value {
  start: number;
  /** The value is judged by its beginning alone, so that turning down a flood of long ones stays linear. */
  head: string;
  quoted: boolean;
  end: () => number;
}

const HEAD_LENGTH = 96;
const OPENING_QUOTE = /(?:[bfru@](?=["']))?(\\{0,7})(["'`])/y;
const QUOTE_OR_BREAK = /["'`\r\n]/g;
// Stops at white space, a quote, and anything from general punctuation up, which is where Chinese prose goes on.
const BARE_RUN = /[^\s"'`\\&;,<\u2000-\uffff]*/y;
// Inside a value, these are part of it unless they start the next `name=`, a tag, or an escaped break or quote.
const JOINER = /[&;,]{1,8}(?![\w.[\]-]{1,40}[=:]|\w{1,20} \w{1,20}=)(?=[\w!#%*+@^~-])|<(?=\d)|\\\\?(?=[^\snrtu"'`\\])/y;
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

const NON_VALUE = anyOf(`
  true false yes no on off null nil none undefined empty unset unknown required optional missing invalid expired default
  enabled disabled hidden masked redacted filtered omitted include omit same-origin inherit read write always never auto
  prompt ask stdin env todo tbd n/a ok string str text number int integer bool boolean bytes any object value example
  placeholder bearer basic await new async function self this [01]`);
const SECRET_NOUN = "(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|cookies?|auth)s?";
const PLACEHOLDERS = [
  new RegExp(`^(?:${MASKED}|${NON_VALUE}$|[^a-z0-9]*$)`, "i"),
  // $TOKEN, ${TOKEN}, $(command), {{token}}, %TOKEN%, <your-key>. A hash such as $2b$10$… is none of these.
  /^\\?(?:\$(?:[{(]|env:|[A-Z_][A-Z\d_]*(?![a-z$])|[a-z_][A-Za-z_]*\d?(?![\w$])|\d$)|[#%]?\{|%[A-Za-z_]\w*%|%[sv(]|<|\[[^\]]*\]$)/,
  /^(?:your|my|some|insert|enter|replace|example|dummy|fake|sample)[-_ ][a-z_ -]*$|[-_]here$|x{5}|\*{3}|\.{3}|…|^x+$/i,
  // A name for a secret is not one: `password=user_password`, `"token": "Access token"`.
  new RegExp(`^(?:[a-z_. -]*[_. -])?${SECRET_NOUN}$`, "i"),
  /^[a-z][A-Za-z]*(?:Password|Secret|Token|Key)$/,
  /^(?:process\.env|import\.meta|os\.(?:environ|getenv)|ENV\[|env[.:(]|secrets\.|var\.|vault:|op:\/\/|arn:aws:)/,
  /^(?:~|\.\.?)\/|^(?:\/[a-z.][a-z\d_.-]*){2}|^[A-Z]:\\|^path\/to|^(?:https?|file):\/\//,
];
const CODE = /^[&*!(]{0,2}[A-Za-z_]+\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,3}!?)*(?:[([]|(?:\??\.|::|->)[A-Za-z_]+!?$)/;

/** Whether a value stands for a secret without being one: a variable, a template, a type, a path or a piece of code. */
export function isPlaceholder(value: Pick<Value, "head" | "quoted">): boolean {
  return PLACEHOLDERS.some((pattern) => pattern.test(value.head)) || (!value.quoted && CODE.test(value.head));
}

/** Whether a value could not be a word of a sentence, a number or a version. */
export function looksLikePassword(head: string): boolean {
  if (head.length < 6 || /\s|^v?\d+(?:[.,:/~-]\d+)*[A-Za-z%+]{0,2}$|^\d+-[a-z]+$/.test(head)) return false;
  return /[A-Za-z]/.test(head) && (/\d|[!@#$%^&*][A-Za-z]/.test(head) || looksRandom(head));
}

/** Whether a value switches between digits, capitals and small letters more often than names do. */
export function looksRandom(head: string): boolean {
  if (head.length < 16 || !/^[\w+/=.~%:|-]+$/.test(head)) return false;
  const switches = head.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  return switches >= 4 && switches * (/\d/.test(head) ? 6 : 4.5) >= head.length;
}

export function isHashOrUuid(head: string): boolean {
  return /^(?:[\w-]*[-:])?[\da-f]{32,}$|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(head);
}
