import type { ReportSecret } from "../masks";
import { isStrongPassword, isWordAndNumber } from "../password-shapes";
import { isPlaceholder } from "../placeholders";
import { looksGenerated, randomnessOf } from "../randomness";
import { scanMatches } from "../scan";
import { endsHarmless } from "../secret-keywords";
import { OTHER_ENV_FILE } from "../surroundings";
import { readValue } from "../values";

const VARIABLE = /(?:\b|\\n)([A-Za-z]\w{1,63})(?:=| = |: )(?=\S{7})/g;
/** In code, `.env` is the environment itself. */
const DOT_ENV = String.raw`(?<!process|meta|\bc|\bos)\.env(?:rc)?\b(?![[(]|\.[A-Z])`;
const ENV_FILE = new RegExp(String.raw`${DOT_ENV}|${OTHER_ENV_FILE}|\bGITHUB_ENV\b`, "g");
/** A file is named before its lines by `cat`, `grep` and a diff, and after them by `echo … >>`. */
const REACH = { before: 4000, after: 400 };

/** Variables with no keyword in their name. A random value gives one away, and in a `.env` file so does a hash or a password. */
export function findEnvironmentValues(text: string, report: ReportSecret): void {
  let files: number[] | undefined;
  let next = 0;
  scanMatches(text, VARIABLE, ({ 0: assignment, 1: name, index }, at) => {
    const isCapitals = name === name.toUpperCase();
    if (!isCapitals && assignment.endsWith(": ")) return;
    const value = readValue(text, at);
    // The slash or bar that ends a replacement of `sed` is no part of the value.
    const head = value.head.replace(/[/|#]g?$/, "");
    const randomness = /^[\w+.~=-]+$|^[A-Za-z\d+/=]{32,}$/.test(head) ? randomnessOf(head) : undefined;
    if (!randomness && !isStrongPassword(head) && !isWordAndNumber(head) && !looksGenerated(value.head)) return;
    if (endsHarmless(name) || isPlaceholder(value)) return;
    files ??= Array.from(text.matchAll(ENV_FILE), (file) => file.index);
    while (next < files.length && files[next] < index - REACH.before) next++;
    const isInFile = next < files.length && files[next] < index + REACH.after && (isCapitals || !value.head.includes("("));
    if (!isInFile && !(isCapitals && randomness && randomness !== "hash" && !value.head.includes("/"))) return;
    const end = value.end();
    report(value.start, end, "secret");
    return end;
  });
}
