import type { ReportSecret } from "../masks";
import { looksLikePassword } from "../password-shapes";
import { isPlaceholder } from "../placeholders";
import { looksGenerated, looksRandom } from "../randomness";
import { anyWordOf, before, matchAt, scanMatches, skip } from "../scan";
import { readValue, type Value } from "../values";
import { classifyName, NAME_END, type NameClass } from "./secret-names";

const NAME_CHARACTER = /[\w.-]/;
const LONGEST_NAME = 80;

/** `set` can only be giving a value. `labelled` may as well be prose or code. `mentioned` only comes after it. `fallback` stands in when the name is unset. */
type Form = "set" | "labelled" | "mentioned" | "fallback";

const CLOSE_NAME = String.raw`(?:\\{0,7}["']\]?|\x60|\*\*)?`;
const QUOTE = String.raw`\\{0,3}["'\x60]`;
const GAP = String.raw`\s{0,40}`;
const OR_ELSE = String.raw`(?:\|\||\?\?)=?|\?:|\.(?:unwrap_or(?:_else)?|orElse|getOrElse)\((?:\|_?\| )?(?:String::from\()?`;
const GETTER = String.raw`(?:env\w{0,12}|get\w{0,16}|fetch|setdefault|config|define)\(${GAP}${QUOTE}`;
const SEPARATORS: [Form, RegExp][] = [
  // `env.NAME || "…"`, `getenv("NAME", "…")`, and `${NAME:-…}` as shells, Compose and Spring have it.
  ["fallback", new RegExp(String.raw`(?:${QUOTE}[\])]{1,2}(?: or| \{|${GAP}(?:${OR_ELSE}))|${GAP}(?:${OR_ELSE}))${GAP}(?=${QUOTE})`, "y")],
  [
    "fallback",
    new RegExp(
      String.raw`${QUOTE},${GAP}(?:default ?[=:] ?)?(?=${QUOTE})(?<=${GETTER}[\w.:-]{1,80}${QUOTE},${GAP}(?:default ?[=:] ?)?)`,
      "iy",
    ),
  ],
  ["fallback", /(?::[-=]|:(?![?+\s]|\d{1,3}[:}]))(?<=\$\{[\w.-]{1,80}:[-=]?)/y],
  ["set", /=(?![=>~\s])|%3D| (?<=\b(?:ENV|setx|setenv) [A-Z\d_]{1,80} )/y],
  // A name and a value in neighbouring fields, as in Kubernetes and .NET configuration.
  ["set", /\\{0,3}"?(?:,\s{0,40}\\{0,3}"value\\{0,3}": ?|\r?\n[ \t]{1,40}value: | value=)/y],
  [
    "set",
    /\\{0,3}"(?:,\s{0,40}\\{0,3}"(?!name|key)\w{1,20}\\{0,3}": ?\\{0,3}"[\w -]{0,40}\\{0,3}"){1,3},\s{0,40}\\{0,3}"value\\{0,3}": ?/iy,
  ],
  // A type or a bracket between the name and the sign.
  ["labelled", /: ?(?:&(?:'static )?|Optional\[|Secret)?[sS]tr(?:ing)?(?:[?\]]| \| \w{1,9})? = |(?: string|\]|\[\d{0,4}\]) = (?=["'])/y],
  ["labelled", new RegExp(String.raw`${CLOSE_NAME}[ \t]{0,24}(?::=|=>|[:=：](?![:=]))(?:\*\*(?= ))?[ \t]{0,24}`, "y")],
  ["set", />(?=[^\s<]{1,200}<\/)/y],
  ["mentioned", /(?:["'], ?|\()(?=["'])|[ \t]{1,8}/y],
];
// What code puts before a literal: a line break, a conversion, or the setting that it is the default of.
const LEAD_TO_LITERAL =
  /(?:\(?\r?\n[ \t]{1,80}|(?:String::from|new String|SecretStr|Some|\[\]byte)\(|[\w$][\w.[\]"'()]{0,80} (?:\?\?|\|\||or) )(?=(["'])[^"'\r\n]{1,200}\1(?!:))/y;
const LINE_START = /(?:^|[\r\n]|\\n)([ \t]*(?:- |export )?)$/;
const LINE_END = /[ \t]{0,8}(?:$|[\r\n]|\\[rn]| #)/y;
const LAST_WORD = /[!#-&(-[\]-_a-~]{1,96}(?=[ \t]{0,8}(?:$|[\r\n]| #))/y;
const BLOCK_SCALAR = /[|>][+-]?\r?\n(?=([ \t]{1,80})\S)/y;
const REST_OF_LINE = /[^\r\n]*/y;
const LINE_BREAK = /\r?\n?/y;
const SQL_PASSWORD = /(?:IDENTIFIED (?:WITH \w{1,40} )?BY|(?:WITH|LOGIN|ENCRYPTED) PASSWORD) (?=['"])/gi;
// What follows a flag in a sentence about it.
const SENTENCE_WORD = new RegExp(
  `^${anyWordOf("flags? options? arguments? parameters? switch and or is are was to for if in on of with when instead can will must")}$`,
);

interface Assignment {
  name: string;
  named: NameClass;
  form: Form;
  nameStart: number;
  valueStart: number;
}

/** Values given to a name with a keyword: in the environment, flags, JSON, YAML, XML, code and query strings. */
export function findAssignments(text: string, report: ReportSecret): void {
  scanMatches(text, NAME_END, (match, nameEnd) => {
    const assignment = match[0].length <= LONGEST_NAME && readAssignment(text, match.index, nameEnd);
    const span = assignment && (secretBlock(text, assignment) ?? secretValue(text, assignment) ?? laterLiteral(text, assignment));
    if (!span) return;
    report(...span, assignment.named === "password" ? "password" : "secret");
    return span[1];
  });
  scanMatches(text, SQL_PASSWORD, (_match, at) => {
    const value = readValue(text, at);
    if (value.quoted && !isPlaceholder(value)) report(value.start, value.end(), "password");
  });
}

function readAssignment(text: string, keyword: number, nameEnd: number): Assignment | undefined {
  for (const [form, separator] of SEPARATORS) {
    const valueStart = skip(text, separator, nameEnd);
    if (valueStart === nameEnd) continue;
    let nameStart = keyword;
    if (NAME_CHARACTER.test(text[keyword])) {
      while (nameStart > 0 && keyword - nameStart < LONGEST_NAME && NAME_CHARACTER.test(text[nameStart - 1])) nameStart--;
    }
    // The `n` of an escaped line break is not part of the name.
    if (text[nameStart - 1] === "\\" && nameStart < keyword) nameStart++;
    const name = text.slice(nameStart, nameEnd);
    const named = classifyName(name);
    return named && { name, named, form, nameStart, valueStart };
  }
  return undefined;
}

/** The lines of a YAML block scalar. */
function secretBlock(text: string, { named, form, nameStart, valueStart }: Assignment): [number, number] | undefined {
  const header = form === "labelled" && (named === "password" || named === "secret") && matchAt(text, BLOCK_SCALAR, valueStart);
  if (!header || header[1].length <= (indentOf(text, nameStart) ?? Infinity)) return undefined;
  const start = valueStart + header[0].length;
  let end = start;
  while (text.startsWith(header[1], end)) end = skip(text, LINE_BREAK, skip(text, REST_OF_LINE, end));
  return [start + header[1].length, end];
}

function secretValue(text: string, assignment: Assignment): [number, number] | undefined {
  const value = readValue(text, assignment.valueStart);
  const found = value.head !== "" && isSecret(text, assignment, value) && !isPlaceholder(value);
  // In a `.env` or YAML file a value runs to the end of its line, whatever punctuation it holds.
  const word = value.quoted ? undefined : valueFillingLine(text, assignment);
  if (word && (found || looksGenerated(word))) return [value.start, value.start + word.replace(/[,;]$/, "").length];
  return found ? [value.start, value.end()] : undefined;
}

function laterLiteral(text: string, assignment: Assignment): [number, number] | undefined {
  const valueStart = assignment.form === "mentioned" ? assignment.valueStart : skip(text, LEAD_TO_LITERAL, assignment.valueStart);
  return valueStart > assignment.valueStart ? secretValue(text, { ...assignment, valueStart }) : undefined;
}

function valueFillingLine(text: string, { form, nameStart, valueStart }: Assignment): string | undefined {
  if (form === "mentioned" || indentOf(text, nameStart) === undefined) return undefined;
  return matchAt(text, LAST_WORD, valueStart)?.[0];
}

function isSecret(text: string, { name, named, form, nameStart }: Assignment, { start, head, quoted }: Value): boolean {
  const isFlag = name.startsWith("--");
  if (isFlag && form === "mentioned" && !quoted && (head.startsWith("-") || SENTENCE_WORD.test(head))) return false;
  // bcrypt takes a number of rounds in place of a salt.
  if (/salt$/i.test(name) && /^\d{1,2}$/.test(head)) return false;
  const isGiven = isFlag || form === "set" || form === "fallback" || (form === "labelled" && quoted);
  if (named === "token") return looksRandom(head) || (isGiven && head.length >= 8 && looksLikePassword(head));
  // Code also falls back on words for a person: `user.password || "(not set)"`.
  if (form === "fallback") return !/^\(|^(?:not|no)[ _-]|^(?:[A-Z]?[a-z]+ ){1,9}[a-z]+\.?$/i.test(head) && !/^\d{1,3}$/.test(head);
  if (isGiven) return true;
  const isQuotedInSentence = name === "password" && quoted && /^\S{6,}$/.test(head) && /^password ["']$/.test(text.slice(nameStart, start));
  if (form === "mentioned") return named === "password" ? isQuotedInSentence || looksLikePassword(head) : looksRandom(head);
  if (looksLikePassword(head) || /^\d{6,}$/.test(head)) return true;
  // A plain word counts where the pair fills its line, as in YAML and INI files. `Password: forgotten` is a sentence.
  return !/^[A-Z][a-z]+$/.test(name) && indentOf(text, nameStart) !== undefined && matchAt(text, LINE_END, start + head.length) !== null;
}

/** How far a name is indented, if it is the first thing on its line. */
function indentOf(text: string, nameStart: number): number | undefined {
  return LINE_START.exec(before(text, nameStart, 40))?.[1].length;
}
