/** A line without what varies from run to run. */
export interface Terms {
  all: Set<string>;
  /** How many are more than a runner's stock phrase or a number. */
  specific: number;
  /** Whether one is a code or an identifier, which means something even alone. */
  hasName: boolean;
  /** In their order, which is all that tells "expected 3 to be 4" from its opposite. */
  numbers: string;
}

const VARYING = [
  // How a runner introduces the line
  /^(?:E +|npm (?:error|ERR!) |Uncaught |Caused by: |Exception in thread "[^"]*" |not ok \d+ |\S*\b(?:ba|z|da)?sh: (?:\d+: )?)/g,
  // Dates, times, durations and sizes
  /\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d[\d:.,]*(?:Z|[+-]\d\d:?\d\d| UTC)?)?|\b\d\d?:\d\d:\d\d[\d.,]*(?: [AP]M)?/g,
  /\b\d[\d.]* ?(?:[mnµ]?s|sec(?:onds?)?|minutes?|[kKMG]i?B|bytes|attempts|retries)\b/g,
  // Hashes and temporary files
  /\b0x[\da-f]+\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]*\d)[\da-f]{7,}\b|\bsha\d+-\S+/gi,
  /(?<=[/\\](?:tmp|Temp|T)[/\\])(?=[\w.-]*(?:\d|[a-z][A-Z]))[\w.-]+(?![\w./\\-])|(?<=\.s\.PGSQL)\.\d+/g,
  // Addresses and processes
  /(?:\b\d+(?:\.\d+){3}|\blocalhost|\[?::1?\]?(?=:\d))(?::\d+)?|(?<!\S):\d{2,5}\b|\[\d+\]|\(\d{3,}\)/g,
  /\b(?:port|pid|process|line|column|char|position|thread|worker|attempt|goroutine|transaction)[ =:#]+\d+/gi,
  // Where it happened, as opposed to the file that it is about
  /(?<![^\s("'])[^\s("']+(?::\d+(?::\d+)?(?![\w/])|\(\d+,\d+\)|:\(\.text[^)]*\))|^\d+:\d+\b/g,
  /\b(?:imported from|required by|from|in|at) ["'(]?[^\s/\\]*[/\\]\S+/g,
];
const FOLDERS = /(?<![^\s("'`=])(?:(?:file:\/\/|[A-Za-z]:|~|\.\.?)?[/\\](?:[^\s/\\"'`]*[/\\])*|(?:[\w.-]+[/\\])+(?=[\w.-]+\.\w))/g;
const QUOTED = /(?<!\w)['"`‘“]([^'"`’”]{1,120})['"`’”]/g;
const TERM = /[\p{L}\p{N}_@$]+(?:[./-][\p{L}\p{N}_]+)*/gu;
const NAME = /\p{L}.*[\d_]|\p{Ll}\p{Lu}|^E[A-Z]{3,}$/u;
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

export function termsOf(line: string): Terms {
  const steady = VARYING.reduce((text, pattern) => text.replace(pattern, " "), line).replace(FOLDERS, "");
  const written = steady.match(TERM) ?? [];
  const quoted = [...steady.matchAll(QUOTED)].flatMap(([, inside]) => inside.toLowerCase().match(TERM) ?? []);
  const all = new Set(written.map((term) => term.toLowerCase()).filter((term) => !LABELS.has(term) || quoted.includes(term)));
  const isNumber = (term: string): boolean => /^[\d.]+$/.test(term);
  const isStock = (term: string): boolean => STOCK.has(term) || /^(?:java|org)\..*assertion/.test(term);
  return {
    all,
    specific: [...all].filter((term) => !isStock(term) && !isNumber(term)).length,
    hasName: written.some((term) => NAME.test(term) && !/(?:Error|Exception)$/.test(term) && !isStock(term.toLowerCase())),
    numbers: written.filter(isNumber).join(" "),
  };
}

/** The share of `whole` that `part` makes up, or 0 if `part` says anything else. One other name, code or value makes another error. */
export function share(part: Terms, whole: Terms): number {
  if (part.all.size === 0 || part.all.size > whole.all.size) return 0;
  const missing = [...part.all].filter((term) => !whole.all.has(term));
  // In a message with words enough, another count is the same error. Another HTTP status is not.
  const isCount = (term: string): boolean => part.specific >= WORDS_ENOUGH && /^\d+$/.test(term) && !/^[45]\d\d$/.test(term);
  return missing.every(isCount) ? (part.all.size - missing.length) / whole.all.size : 0;
}

/** From 0 to 1. Either line may say more than the other, as when a logger adds a prefix. */
export function likeness(a: Terms, b: Terms): number {
  return share(a, b) || share(b, a);
}
