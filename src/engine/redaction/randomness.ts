/** For each letter, those that often follow it in English words and in code. Random letters make other pairs half of the time. */
const FOLLOWERS =
  "bcdfgiklmnprstuvwxy aeijlorsuy acehiklortuy abdeilorsuy abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu aeiortuy abcdefgklmnoprstvxz aeosu aeinsu adefilopstuvy abdeilmopsuy acdefgiklnopstuvy abcdfgijklmnoprstuvwx adehiloprstuy lu acdefgiklmnoprstuvy acehiklnopqstuwy acehilmoprstuwy abcdefgilmnprst aeio aehinors aceipt elmnopst aeio".split(
    " ",
  );

/**
 * The share of neighbouring characters that a name would seldom have: a letter beside a digit, a capital after a small letter,
 * or a rare pair of letters. It is about 0.7 for random letters and digits, and 0.2 for `getUserById`.
 */
export function oddness(text: string): number {
  let [pairs, odd] = [0, 0];
  for (let at = 1; at < text.length; at++) {
    const [one, next] = [classOf(text[at - 1]), classOf(text[at])];
    if (!one || !next || (one === "digit" && next === "digit")) continue;
    pairs++;
    if (one === "digit" || next === "digit" || (one === "small" && next === "capital")) odd++;
    else if (!FOLLOWERS[(text.charCodeAt(at - 1) | 32) - 97].includes(text[at].toLowerCase())) odd++;
  }
  return pairs === 0 ? 0 : odd / pairs;
}

function classOf(character: string): "digit" | "small" | "capital" | undefined {
  if (character >= "a" && character <= "z") return "small";
  if (character >= "A" && character <= "Z") return "capital";
  return character >= "0" && character <= "9" ? "digit" : undefined;
}

/**
 * What a string looks like with no name before it. A `hash` is hexadecimal or a UUID, as many keys are too.
 * An `opaque` string is so long and so mixed that little but a key looks like it.
 */
export type Randomness = "opaque" | "random" | "hash";

export const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const HASH = new RegExp(String.raw`^(?:(?:0x)?[\da-f]{20,}|${UUID})$`, "i");
const HOLDS_HASH = new RegExp(String.raw`[\da-f]{20,}|${UUID}`, "i");
const PREFIX = /^(?:(?:[a-z]{1,10}\d{0,2}|[A-Z]{2,8})[-_.]){1,3}/;
const EXAMPLE = /[xX0]{8}|EXAMPLE|abcdefgh|ABCDEFGH|12345678/;
const FILE_NAME = /\.(?:[a-z]{1,4}\d?|jsonl|swift|local|internal)$/;

export function randomnessOf(run: string): Randomness | undefined {
  if (run.length < 12 || EXAMPLE.test(run) || FILE_NAME.test(run)) return undefined;
  const body = run.replace(PREFIX, "");
  if (HASH.test(run) || HASH.test(body)) return /[a-f]/i.test(body) ? "hash" : undefined;
  if (!HOLDS_HASH.test(body)) return jumbleOf(body, run);
  if (/^[\da-f_.-]+(?:-[a-z]{2}\d{1,2})?$/i.test(body)) return /[a-f]/i.test(body) ? "hash" : undefined;
  // A name with a hash in it is judged by the rest.
  const rest = body.replace(HOLDS_HASH, "");
  return HOLDS_HASH.test(rest) ? undefined : jumbleOf(rest, run);
}

/** `body` is the run without a prefix such as `acme_live_`. */
function jumbleOf(body: string, run: string): Randomness | undefined {
  const isMixed = /[a-z]/.test(body) && /[A-Z]/.test(body);
  const longest = body.split(/[-_.]/).reduce((most, piece) => Math.max(most, piece.length), 0);
  if (longest < 10 || body.length < 12) return isGrouped(run) ? "random" : undefined;
  const odd = oddness(body);
  if (isMixed && body.length >= 30 && odd >= (/\d/.test(body) ? 0.46 : 0.55)) return "opaque";
  if (/\d/.test(body)) return odd >= (body.length >= 20 ? 0.36 : 0.42) ? "random" : undefined;
  return odd >= 0.5 && (body.length >= 16 || body !== run) ? "random" : undefined;
}

/** As licence keys and recovery codes are: `7KQ2M-X9DWP-4HT8B`. */
function isGrouped(run: string): boolean {
  return /^(?:[A-Z\d]{4,6}-){2,7}[A-Z\d]{4,6}$|^(?:[a-z\d]{4,6}-){3,7}[a-z\d]{4,6}$/.test(run) && oddness(run) >= 0.4;
}

/** Whether a value is more jumbled than names are. A secret's name stands before it, so unlike `randomnessOf` this excuses no hash or example. */
export function looksRandom(head: string): boolean {
  if (head.length < 16 || !/^[\w+/=.~%:|-]+$/.test(head)) return false;
  return /[A-Za-z].*[A-Za-z].*[A-Za-z]/.test(head) && oddness(head) >= (/\d/.test(head) ? 0.36 : 0.45);
}

/** Whether it switches between kinds of character as only a generator does. Such a value may by chance begin like a variable or a call. */
export function looksGenerated(head: string): boolean {
  if (!/^[!#-&(-~]{12,96}$/.test(head) || !/[a-z]/.test(head) || !/[A-Z]/.test(head) || /^\$[{(]|\{\{|x{5}/.test(head)) return false;
  const runs = head.match(/[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]+/g)?.length ?? 0;
  return runs >= head.length * 0.6;
}
