import type { Report } from "../masks";
import { anyOf, matchAt, scan, skip } from "../scan";
import { isPlaceholder } from "../value-shapes";
import { readValue } from "../values";

const ARGUMENT = String.raw`(?: {1,4}(?:\\\r?\n {0,16})?[^\s|;&<\x60\\]{1,120})`;
const ANY_PROGRAM = String.raw`[\w./-]{1,80}${ARGUMENT}{0,12}? {1,4}(?:\\\r?\n {0,16})?`;
const TELLING_FLAG = anyOf(String.raw`
  --(?:[a-z]{1,16}-)?(?:password|passphrase|token|secret|key)-(?:from-)?stdin --stdin-?pass --with-(?:token|api-key)
  --passphrase-fd[\x20=]0 -pass(?:in|out)?\x20stdin`);
const TELLING_PROGRAM = [
  "sudo(?: -[ug] \\S{1,32}| -[a-zA-Z]{1,4}){0,4}? (?:-[a-zA-Z]{0,3}S[a-zA-Z]{0,3}|--stdin)",
  "(?:gh|docker|podman|wrangler|gcloud) secrets? (?:set|create|put|versions add)",
  "(?:vault|bao) login|vercel env add|secret-tool store|passwd --stdin|chpasswd|kinit|cryptsetup",
].join("|");
/** A command that takes a secret on its standard input. */
const READER = String.raw`(?:(?:(?:sudo|npx) )?(?:${TELLING_PROGRAM})|${ANY_PROGRAM}${TELLING_FLAG})(?![\w-])`;

const PRINTER = /(?:\b|\\n)(?:echo(?: -[neE]{1,2}){0,2}|printf(?: \\{0,3}["']?%s(?:\\{1,4}n)?\\{0,3}["']?)?|Write-Output) {1,4}/g;
const WORD = /\\{0,3}"[^"\r\n]{1,512}"|'[^'\r\n]{1,512}'|[^\s|"'\x60]{1,512}/y;
const PIPE_TO_READER = new RegExp(String.raw` {0,4}(?:\\\r?\n {0,16})?\| {0,4}(?:\\?\r?\n {0,16})?${READER}`, "y");
const HERE_STRING = /<<< {0,4}/g;
const ENDS_IN_READER = new RegExp(String.raw`(?<=(?<![\w./-])${READER}${ARGUMENT}{0,8} {0,4})`, "y");

/** A secret that is typed out for a command to read: `echo … | docker login --password-stdin`, `sudo -S … <<< …`. */
export function findPipedSecrets(text: string, report: Report): void {
  scan(text, PRINTER, (_match, start) => {
    const end = skip(text, WORD, start);
    if (end === start || !matchAt(text, PIPE_TO_READER, end)) return;
    reportWord(text, start, end, report);
    return end;
  });
  scan(text, HERE_STRING, (match, start) => {
    const end = skip(text, WORD, start);
    if (end > start && matchAt(text, ENDS_IN_READER, match.index)) reportWord(text, start, end, report);
  });
}

function reportWord(text: string, start: number, end: number, report: Report): void {
  const word = text.slice(start, end);
  const value = readValue(word, 0);
  // In `user:$PASSWORD`, as chpasswd takes it, the variable is not at the start.
  if (isPlaceholder(value) || isPlaceholder({ ...value, head: value.head.replace(/^[\w.-]+:/, "") })) return;
  report(start + value.start, value.quoted ? start + value.end() : end, "password");
}
