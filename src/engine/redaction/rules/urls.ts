import type { ReportSecret } from "../masks";
import { isPlaceholder } from "../placeholders";
import { looksRandom } from "../randomness";
import { scanMatches } from "../scan";
import { HEAD_LENGTH } from "../values";

const AUTHORITY = /:(?:\/\/|\\\/\\\/)([^\s/"`<>\\]*)/g;
// A generated password can hold a slash that nobody escaped. A port followed by a path is not one.
const SLASHED_PASSWORD = /:\/\/[\w.-]{1,64}:(?!\d{1,5}\/)([\w+=]{0,64}\/[\w+/=]{0,64})@[\w[]/g;
const DRIVER_PASSWORD = /@(?<=\w:([^\s:"'`]{1,64})@)(?:tcp|unix)\(/g;

export function findUrlPasswords(text: string, report: ReportSecret): void {
  if (!text.includes("@")) return;
  const reportPassword = (end: number, password: string): void => {
    if (!isPlaceholder({ head: password.slice(0, HEAD_LENGTH).replace(/]$/, ""), quoted: true }))
      report(end - password.length, end, "password");
  };

  scanMatches(text, AUTHORITY, ([, authority], end) => {
    const at = authority.lastIndexOf("@");
    if (at < 0) return;
    const start = end - authority.length;
    const colon = authority.indexOf(":");
    const hasPassword = colon >= 0 && colon < at;
    const user = authority.slice(0, hasPassword ? colon : at);
    if (user.length >= 20 && looksRandom(user.slice(0, HEAD_LENGTH))) report(start, start + user.length, "token");
    if (hasPassword && !/^[^@]{0,64}[?,']/.test(user)) reportPassword(start + at, authority.slice(colon + 1, at));
  });
  scanMatches(text, SLASHED_PASSWORD, (match, end) => reportPassword(end - 2, match[1]));
  scanMatches(text, DRIVER_PASSWORD, (match) => reportPassword(match.index, match[1]));
}
