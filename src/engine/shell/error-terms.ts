import { crc32 } from "node:zlib";
import { UUID } from "../redaction/randomness";
import { anyOf } from "./any-of";
import { ASSERTION } from "./error-wordings";

/** A line without what varies from run to run. */
export interface Terms {
  /** Each once. */
  all: string[];
  /** How many are more than a runner's stock phrase or a number. */
  specific: number;
  /** Whether one is a code or an identifier, which means something even alone. */
  hasName: boolean;
  isAssertion: boolean;
  /** In their order, which is all that tells "expected 3 to be 4" from its opposite. */
  numbers: string;
}

export const DATE = String.raw`\d{4}[-/]\d\d[-/]\d\d`;
export const CLOCK = String.raw`\d\d?:\d\d:\d\d[\d.,]*(?: [AP]M)?`;
/** Dates, times and durations, which differ in the output of two equal runs. */
export const TIMES = new RegExp(
  String.raw`${DATE}(?:[T ]\d\d:\d\d[\d:.,]*(?:Z|[+-]\d\d:?\d\d| UTC)?)?|\b${CLOCK}|\b\d[\d.]{0,24} ?(?:[mnµ]?s|sec(?:onds?)?|minutes?)\b`,
  "g",
);

const VARYING = [
  // How a runner introduces the line
  /^(?:E +|npm (?:error|ERR!) |Uncaught |Caused by: |Exception in thread "[^"]*" |not ok \d+ |\S*\b(?:ba|z|da)?sh: (?:\d+: )?)/g,
  TIMES,
  // Sizes and tries
  /\b\d[\d.]* ?(?:[kKMG]i?B|bytes|attempts|retries)\b/g,
  // Hashes and temporary files
  new RegExp(String.raw`\b0x[\da-f]+\b|\b${UUID}\b|\b(?=[a-f]*\d)[\da-f]{7,}\b|\bsha\d+-\S+`, "gi"),
  /(?<=[/\\](?:tmp|Temp|T)[/\\])(?=[\w.-]*(?:\d|[a-z][A-Z]))[\w.-]+(?![\w./\\-])|(?<=\.s\.PGSQL)\.\d+/g,
  // Addresses and processes
  /(?:\b\d+(?:\.\d+){3}|\blocalhost|\[?::1?\]?(?=:\d))(?::\d+)?|(?<!\S):\d{2,5}\b|\[\d+\]|\(\d{3,}\)/g,
  /\b(?:port|pid|process|line|column|char|position|thread|worker|attempt|goroutine|transaction)[ =:#]+\d+/gi,
  // MSBuild's place and project, whose folders may hold spaces
  /^[A-Za-z]:\\[^:]*\(\d+,\d+\)(?=: )| \[[^[\]]*\.\w*proj(?:::[^[\]]*)?\]$/g,
  // Where it happened, as opposed to the file that it is about
  /(?<![^\s("'])[^\s("']+(?::\d+(?::\d+)?(?![\w/])|\(\d+,\d+\)|:\(\.text[^)]*\))|^\d+:\d+\b/g,
  /\b(?:imported from|required by|from|in|at) ["'(]?[^\s/\\]*[/\\]\S+/g,
];
const FOLDERS = /(?<![^\s("'`=])(?:(?:file:\/\/|[A-Za-z]:|~|\.\.?)?[/\\](?:[^\s/\\"'`]*[/\\])*|(?:[\w.-]+[/\\])+(?=[\w.-]+\.\w))/g;
const QUOTED = /(?<!\w)['"`‘“]([^'"`’”]{1,120})['"`’”]/g;
/** They agree on ASCII. Classes of all Unicode take milliseconds to compile, which a hook should not pay for nothing. */
const IN_ASCII = { term: /[\w@$]+(?:[./-]\w+)*/g, name: /[A-Za-z].*[\d_]|[a-z][A-Z]|^E[A-Z]{3,}$/ };
const inAnyScript = (): typeof IN_ASCII => ({
  term: /[\p{L}\p{N}_@$]+(?:[./-][\p{L}\p{N}_]+)*/gu,
  name: /\p{L}.*[\d_]|\p{Ll}\p{Lu}|^E[A-Z]{3,}$/u,
});
const WORDS_ENOUGH = 4;
const LABELS = new Set("error err fatal warn info the a an".split(" "));
const STOCK = new Set(
  (
    "assertionerror assertionfailederror err_assertion assert assertion expect expected received actual to be tobe toequal tostrictequal " +
    "tobetruthy tobedefined tohavelength tohavebeencalled tohavebeencalledtimes tomatchobject tocontain equal equality deeply deep deep-equal " +
    "strictly values value object.is is not true false truthy falsy undefined null none left right failed fail failure failing test tests " +
    "command exit exited code status with and got want but was of in have length exception process build found passed ok"
  ).split(" "),
);

/** A word that a runner uses for any failure. */
export function isStock(term: string): boolean {
  return STOCK.has(term) || /^(?:java|org)\..*assertion/.test(term);
}

const PORT = /(?:\d\.\d+|localhost|::1?\]?|\/\/[\w.-]+)`?:`?(\d{2,5})\b(?!:\d)|\bport[ =:]+(\d+)|\d', (\d+)\)/gi;
/** Also as in `redis:6379`. Outside a failed call, that may be a line of a file, as in `Makefile:42`. */
const CALLED_PORT = anyOf(PORT, /(?<![\w./\\-])[a-z][\w-]*`?:`?(\d{2,5})\b(?!:\d)/);

/** The ports that a line failed to reach. One that the system hands out at random names no service. */
export function portsCalled(line: string): number[] {
  return /conn|refused|\bdial\b|ETIMEDOUT|reach/i.test(line) ? portsIn(line, CALLED_PORT).filter((port) => port < 32768) : [];
}

export function portsIn(line: string, pattern = PORT): number[] {
  return Array.from(line.matchAll(pattern), ([, ...groups]) => Number(groups.find(Boolean)));
}

export function errorTermsOf(line: string): Terms {
  const steady = VARYING.reduce((text, pattern) => text.replace(pattern, " "), line).replace(FOLDERS, "");
  const patterns = /[^ -~]/.test(steady) ? inAnyScript() : IN_ASCII;
  const written = steady.match(patterns.term) ?? [];
  const quoted = [...steady.matchAll(QUOTED)].flatMap(([, inside]) => inside.toLowerCase().match(patterns.term) ?? []);
  const all = [...new Set(written.map((term) => term.toLowerCase()))].filter((term) => !LABELS.has(term) || quoted.includes(term));
  const isNumber = (term: string): boolean => /^[\d.]+$/.test(term);
  return {
    all,
    specific: all.filter((term) => !isStock(term) && !isNumber(term)).length,
    hasName: written.some((term) => patterns.name.test(term) && !/(?:Error|Exception)$/.test(term) && !isStock(term.toLowerCase())),
    isAssertion: ASSERTION.test(all.join()),
    numbers: written.filter(isNumber).join(" "),
  };
}

/** They compare among themselves as the words would: a count stays a count, and a status a status. */
export function hashedTerms(terms: Terms): Terms {
  const hashed = (term: string): string =>
    /^\d{0,3}$/.test(term) ? term : /^\d+$/.test(term) ? String(crc32(term)) : `x${crc32(term).toString(36)}`;
  return { ...terms, all: terms.all.map(hashed), numbers: hashed(terms.numbers) };
}

/** In a message with words enough, another count is the same error. Another HTTP status is not. */
export function isDispensable(term: string, line: Terms): boolean {
  return line.specific >= WORDS_ENOUGH && /^(?![45]\d\d$)\d+$/.test(term);
}

/** The share of `whole` that `part` makes up, or 0 if `part` says anything else. One other name, code or value makes another error. */
export function sharedShare(part: Terms, whole: Terms): number {
  if (part.all.length === 0 || part.all.length > whole.all.length) return 0;
  let shared = 0;
  for (const term of part.all) {
    if (whole.all.includes(term)) shared++;
    else if (!isDispensable(term, part)) return 0;
  }
  return shared / whole.all.length;
}

/** From 0 to 1. Either line may say more than the other, as when a logger adds a prefix. */
export function errorLikeness(a: Terms, b: Terms): number {
  return sharedShare(a, b) || sharedShare(b, a);
}
