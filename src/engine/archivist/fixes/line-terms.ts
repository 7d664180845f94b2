/** A line without what varies from run to run. */
export interface Terms {
  all: Set<string>;
  /** Quoted names, codes, identifiers and values. Two errors that differ in one of these are different errors. */
  names: Set<string>;
  /** Whether it holds more than a runner's stock phrase. */
  isSpecific: boolean;
}

const VARYING = [
  /^(?:E +|npm (?:error|ERR!) |Uncaught |Caused by: |Exception in thread "[^"]*" |not ok \d+ )/g,
  /\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d[\d:.,]*(?:Z|[+-]\d\d:?\d\d| UTC)?)?|\b\d\d?:\d\d:\d\d[\d.,]*(?: [AP]M)?/g,
  /\b\d[\d.]* ?(?:[mnµ]?s|sec(?:onds?)?|minutes?|[kKMG]i?B|bytes)\b/g,
  /\b0x[\da-f]+\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]*\d)[\da-f]{7,}\b|\bsha\d+-\S+/gi,
  /(?:\b\d+(?:\.\d+){3}|\blocalhost|\[?::1?\]?(?=:\d))(?::\d+)?|\b(?:port|pid|process|line|column|position|thread|worker|attempt|goroutine)[ =:#]+\d+|\[\d+\]|\(\d{3,}\)/gi,
  // Where it happened, as opposed to the file that it is about.
  /(?<![^\s("'])[^\s("']+(?::\d+(?::\d+)?(?![\w/])|\(\d+,\d+\))|^\d+:\d+\b|\b(?:imported from|required by|from|in|at) ["'(]?[^\s/\\]*[/\\]\S+/g,
];
const FOLDERS = /(?<![^\s("'`=])(?:file:\/\/|[A-Za-z]:|~|\.\.?)?[/\\](?:[^\s/\\"'`]*[/\\])*|(?<![^\s("'`=])(?:[\w.-]+[/\\])+(?=[\w.-]+\.\w)/g;
const QUOTED = /(?<!\w)['"`‘“]([^'"`’”]{1,120})['"`’”]/g;
const TERM = /[\p{L}\p{N}_@$]+(?:[./-][\p{L}\p{N}_]+)*/gu;
const NAME = /[\d_./@]|\p{Ll}\p{Lu}|^E[A-Z]{3,}$/u;
const LABELS = new Set("error err fatal warn info the a an".split(" "));
const STOCK = new Set(
  ("assertionerror err_assertion assert assertion expect expected received actual to be tobe toequal tostrictequal equal equality deeply deep strictly " +
    "values value object.is is not true false undefined null none left right failed fail failure failing test tests command exit exited code status " +
    "with and got want but was of in exception process build found passed").split(" "),
);

export function termsOf(line: string): Terms {
  const steady = VARYING.reduce((text, pattern) => text.replace(pattern, " "), line).replace(FOLDERS, "");
  const names = new Set<string>();
  const all = new Set<string>();
  for (const [, quoted] of steady.matchAll(QUOTED)) for (const term of quoted.match(TERM) ?? []) names.add(term.toLowerCase());
  for (const written of steady.match(TERM) ?? []) {
    const term = written.toLowerCase();
    if (NAME.test(written) && !/(?:Error|Exception)$/.test(written)) names.add(term);
    if (names.has(term) || !LABELS.has(term)) all.add(term);
  }
  return { all, names, isSpecific: [...all].some((term) => !STOCK.has(term) && !/^\d$/.test(term)) };
}

export function shared(a: Set<string>, b: Set<string>): number {
  let count = 0;
  for (const term of a) if (b.has(term)) count++;
  return count;
}

/** From 0 to 1, and 0 when each line has a term where the other has another. One may say more, as a log's prefix does. */
export function likeness(a: Terms, b: Terms): number {
  const common = shared(a.all, b.all);
  const [fewer, more] = a.all.size <= b.all.size ? [a, b] : [b, a];
  if (common === 0 || common < fewer.all.size) return 0;
  return common / more.all.size;
}
