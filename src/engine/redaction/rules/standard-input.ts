import type { ReportSecret } from "../masks";
import { isPlaceholder } from "../placeholders";
import { anyWordOf, matchAt, scanMatches, skip } from "../scan";
import { HEAD_LENGTH, readValue, type Value } from "../values";

const ARGUMENT = String.raw`(?: {1,4}(?:\\\r?\n {0,16})?[^\s|;&<\x60\\]{1,120})`;
const ANY_PROGRAM = String.raw`[\w./-]{1,80}${ARGUMENT}{0,12}? {1,4}(?:\\\r?\n {0,16})?`;
const KEYWORD_FLAG = anyWordOf(String.raw`
  --(?:[a-z]{1,16}-)?(?:password|passphrase|token|secret|key)-(?:from-)?stdin --stdin-?pass --with-(?:token|api-key)
  --passphrase-fd[\x20=]0 -pass(?:in|out)?\x20stdin`);
const KEYWORD_PROGRAM = [
  "sudo(?: -[ug] \\S{1,32}| -[a-zA-Z]{1,4}){0,4}? (?:-[a-zA-Z]{0,3}S[a-zA-Z]{0,3}|--stdin)",
  "(?:gh|docker|podman|wrangler|gcloud) secrets? (?:set|create|put|versions add)",
  "(?:vault|bao) login|vercel env add|secret-tool store|passwd --stdin|chpasswd|kinit|cryptsetup",
].join("|");
/** A command that takes a secret on its standard input. */
const READER = String.raw`(?:(?:(?:sudo|npx) )?(?:${KEYWORD_PROGRAM})|${ANY_PROGRAM}${KEYWORD_FLAG})(?![\w-])`;

const PRINTER = /(?:\b|\\n)(?:echo(?: -[neE]{1,2}){0,2}|printf(?: \\{0,3}["']?%s(?:\\{1,4}n)?\\{0,3}["']?)?|Write-Output) {1,4}/g;
const WORD = /\\{0,3}"[^"\r\n]{1,512}"|'[^'\r\n]{1,512}'|[^\s|"'\x60]{1,512}/y;
const PIPE_TO_READER = new RegExp(String.raw` {0,4}(?:\\\r?\n {0,16})?\| {0,4}(?:\\?\r?\n {0,16})?${READER}`, "y");
const HERE_STRING = /<<< {0,4}/g;
const ENDS_IN_READER = new RegExp(String.raw`(?<=(?<![\w./-])${READER}${ARGUMENT}{0,8} {0,4})`, "y");
const HERE_DOCUMENT = /(?<!<)<<-? {0,4}\\{0,3}["']?(\w{1,32})(?:\\{0,3}["'])?/g;
const LINE_BREAK = String.raw`\r\n?|\n|(?:\\r)?\\n`;
const REST_OF_COMMAND = new RegExp(String.raw`[^\r\n\x60]{0,200}?(?=${LINE_BREAK})`, "y");
// A line may be indented, quoted in Markdown, or follow the shell's second prompt.
const NEXT_LINE = new RegExp(String.raw`(?:${LINE_BREAK})(?:heredoc>)?[ \t>]{0,32}((?:(?!${LINE_BREAK})[^]){0,4096})`, "y");
const MAX_DOCUMENT_LINES = 32;

/** A secret that is typed out for a command to read: `echo … | docker login --password-stdin`, `sudo -S … <<< …`, `chpasswd <<EOF`. */
export function findPipedSecrets(text: string, report: ReportSecret): void {
  scanMatches(text, PRINTER, (_match, start) => {
    const end = skip(text, WORD, start);
    if (end === start || !matchAt(text, PIPE_TO_READER, end)) return;
    reportWord(text, start, end, report);
    return end;
  });
  scanMatches(text, HERE_STRING, (match, start) => {
    const end = skip(text, WORD, start);
    if (end > start && matchAt(text, ENDS_IN_READER, match.index)) reportWord(text, start, end, report);
  });
  scanMatches(text, HERE_DOCUMENT, (match, end) => {
    if (!matchAt(text, ENDS_IN_READER, match.index) && !matchAt(text, PIPE_TO_READER, end)) return;
    return reportDocument(text, skip(text, REST_OF_COMMAND, end), match[1], report);
  });
}

/** The first line is the secret. A later line is one too if it is a single word, and else a script's, as after `sudo -S sh`. */
function reportDocument(text: string, at: number, terminator: string, report: ReportSecret): number {
  for (let count = 0; count < MAX_DOCUMENT_LINES; count++) {
    const match = matchAt(text, NEXT_LINE, at);
    if (!match) break;
    at += match[0].length;
    const line = match[1].trimEnd();
    if (/^\w+(?=$|["'\\\x60)])/.exec(line)?.[0] === terminator || line.startsWith("```")) break;
    const start = at - match[1].length;
    if ((count === 0 || !/\s/.test(line)) && !standsForSecret({ head: line.slice(0, HEAD_LENGTH), quoted: true }))
      report(start, start + line.length, "password");
  }
  return at;
}

function reportWord(text: string, start: number, end: number, report: ReportSecret): void {
  const word = text.slice(start, end);
  const value = readValue(word, 0);
  if (!standsForSecret(value)) report(start + value.start, value.quoted ? start + value.end() : end, "password");
}

/** In `user:$PASSWORD`, as chpasswd takes it, the variable is not at the start. */
function standsForSecret({ head, quoted }: Pick<Value, "head" | "quoted">): boolean {
  return [head, head.replace(/^[\w.-]+:/, "")].some((part) => isPlaceholder({ head: part, quoted }));
}
