import type { Report } from "../masks.js";
import { before, matchAt, scan, skip } from "../scan.js";
import { isHashOrUuid, isPlaceholder, looksLikePassword, looksRandom, readValue, type Value } from "../values.js";
import { classifyName, type NameClass } from "./secret-names.js";

const NAME_END = /(?:pass|pw|secret|token|key|auth|credential|sig|psk|sess)[\w-]*|密码|口令|密钥|秘钥|令牌/gi;
const NAME_CHARACTER = /[\w.-]/;
const LONGEST_NAME = 80;

/** `set` can only be giving a value. `labelled` may as well be prose or code. `mentioned` is prose. */
type Form = "set" | "labelled" | "mentioned";

const CLOSE_NAME = String.raw`(?:\\{0,7}["']\]?|\x60|\*\*)?`;
const SEPARATORS: [Form, RegExp][] = [
  ["set", /=(?![=>~\s])|%3D/y],
  // A name and a value in neighbouring fields, as in Kubernetes and .NET configuration.
  ["set", /\\{0,3}"?(?:,\s{0,40}\\{0,3}"value\\{0,3}": ?|\r?\n[ \t]{1,40}value: | value=)/y],
  ["labelled", /: ?&?(?:str|string|String) = /y],
  ["labelled", new RegExp(String.raw`${CLOSE_NAME}[ \t]{0,24}(?::=|=>|[:=：](?![:=]))(?:\*\*(?= ))?[ \t]{0,24}`, "y")],
  ["set", />(?=[^\s<]{1,200}<\/)/y],
  ["mentioned", /["'], ?(?=["'])| (?:is|was|to):? | ?[是为][:： ]?|[ \t]{1,8}/y],
];
const LINE_START = /(?:^|[\r\n]|\\n)[ \t]*(?:- |export )?$/;
const LINE_END = /[ \t]{0,8}(?:$|[\r\n]|\\[rn]| #)/y;
const BLOCK_SCALAR = /[|>][+-]?\r?\n(?=([ \t]{1,80})\S)/y;
const REST_OF_LINE = /[^\r\n]*/y;
const SQL_PASSWORD = /IDENTIFIED (?:WITH \w{1,40} )?BY (?=['"])/gi;

/** Values given to a telling name: in the environment, flags, JSON, YAML, XML, code, query strings and sentences. */
export function findAssignments(text: string, report: Report): void {
  scan(text, NAME_END, (match, nameEnd) => {
    if (match[0].length > LONGEST_NAME) return;
    for (const [form, separator] of SEPARATORS) {
      const at = skip(text, separator, nameEnd);
      if (at > nameEnd) return findValue(text, nameStart(text, match.index), nameEnd, at, form, report);
    }
  });
  scan(text, SQL_PASSWORD, (_match, at) => {
    const value = readValue(text, at);
    if (value.quoted && !isPlaceholder(value)) report(value.start, value.end(), "password");
  });
}

function nameStart(text: string, keyword: number): number {
  if (!NAME_CHARACTER.test(text[keyword])) return keyword;
  let start = keyword;
  while (start > 0 && keyword - start < LONGEST_NAME && NAME_CHARACTER.test(text[start - 1])) start--;
  return text[start - 1] === "\\" && start < keyword ? start + 1 : start;
}

function findValue(text: string, start: number, nameEnd: number, at: number, form: Form, report: Report): number | undefined {
  const name = text.slice(start, nameEnd);
  const named = classifyName(name);
  if (!named) return undefined;
  const kind = named === "password" ? "password" : "secret";
  const explicit = named === "password" || named === "secret";

  const block = explicit && form === "labelled" ? matchAt(text, BLOCK_SCALAR, at) : null;
  if (block && !before(text, start, block[1].length).startsWith(block[1])) {
    let end = at + block[0].length;
    while (text.startsWith(block[1], end)) end = skip(text, /\r?\n?/y, skip(text, REST_OF_LINE, end));
    report(at + block[0].length, end, kind);
    return end;
  }

  const value = readValue(text, at);
  const isFlag = name.startsWith("--");
  if (value.head === "" || (isFlag && !value.quoted && value.head.startsWith("-"))) return undefined;
  const wholeLine = (): boolean =>
    !/^[A-Z][a-z]+$/.test(name) && LINE_START.test(before(text, start, 40)) && matchAt(text, LINE_END, value.start + value.head.length) !== null;
  const certain = isFlag || form === "set" || (form === "labelled" && (value.quoted || (explicit && wholeLine())));
  if (!isSecret(isFlag && name === "--token" ? "secret" : named, value, certain, form) || isPlaceholder(value)) return undefined;
  const end = value.end();
  report(value.start, end, kind);
  return end;
}

function isSecret(named: NameClass, { head, quoted }: Value, certain: boolean, form: Form): boolean {
  if (named === "key") return form !== "mentioned" && head.length >= 20 && looksRandom(head) && !isHashOrUuid(head);
  if (named === "token") return looksRandom(head) || (certain && head.length >= 8 && looksLikePassword(head));
  if (certain) return true;
  if (named === "secret" && form === "mentioned") return looksRandom(head);
  return looksLikePassword(head) || (named === "password" && /^\d{6,}$/.test(head) && (quoted || form === "labelled"));
}
