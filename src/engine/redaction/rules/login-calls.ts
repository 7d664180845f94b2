import type { ReportSecret } from "../masks";
import { isPlaceholder } from "../placeholders";
import { scanMatches } from "../scan";
import { readValue } from "../values";

const LITERAL = String.raw`\\{0,3}["'][^\s"']{1,80}["']`;
const USER = String.raw`\s{0,40}(?:${LITERAL}|[\w$.]{1,40}),\s{0,40}`;
const SIGNING = String.raw`(?:jwt\.(?:sign|verify|encode|decode)|createHmac)\((?:\{[^{}]{0,200}\}, ?|${USER})`;
const AFTER_USER = new RegExp(
  String.raw`(?:${SIGNING}|(?:log_?in|sign_?in\w{0,24}|(?:basic|digest)_?auth|credentials?(?:\.\w{1,12})?|\bauth ?= ?)\(${USER}|(?:getConnection|mysqli?_connect|new (?:PDO|mysqli|Sequelize))\(\s{0,40}(?:${LITERAL}|[\w$.]{1,40}),${USER})(?=\\{0,3}["'])`,
  "gi",
);

/** The argument after the user's name is the password, and the one after what is signed is the key, however plain it looks. */
export function findLoginCalls(text: string, report: ReportSecret): void {
  scanMatches(text, AFTER_USER, (_match, at) => {
    const value = readValue(text, at);
    if (value.quoted && !/\s|^\//.test(value.head) && !isPlaceholder(value)) report(value.start, value.end(), "password");
  });
}
