import type { ReportSecret } from "../masks";
import { isWordAndNumber, passwordStrength } from "../password-shapes";
import { before, scanMatches } from "../scan";
import { settingOf, type Setting } from "../surroundings";

// A slash parts `admin/…`, and a colon `admin:…`.
const WORD = /(?:\\[nrt])?([\w!#$%&*+.?@^~-]{6}[\w!#$%&*+.?@^~-]*)/g;
const LONGEST = 64;
/** As a name and its password are given: `admin / …`, `admin:…`, `("admin", "…")`. */
const AFTER_USER = /[\w\x7f][`"']?(?:[/:]|["'], ?)[`"']?$/;
/** The same, where what comes first can only be a user. */
const AFTER_LOGIN = /(?:\w`? \/|(?:(?:in (?:with|as|using)|it's|s are) \S+|@\S+|\x7f|\badmin|\broot) and) [`"']?$/;
const AFTER_ACCOUNT = /(?:\b(?:admin|root)|\x7f|@[a-z.]{4,40})`? ?[/:] ?`?$/;
const IN_PATH = /[\w.]\/[\w.-]*\/$|(?:\W\s|\.)\/$/;

/** Words that look like a password, where the text around them speaks of one. */
export function findPasswordLike(text: string, report: ReportSecret): void {
  scanMatches(text, WORD, ([, found], foundEnd) => {
    if (found.length > LONGEST || !/[\d!@#$%^&*]/.test(found)) return;
    const hasHost = /^:\d/.test(text.slice(foundEnd, foundEnd + 2)) || /@(?:localhost|[a-z\d-]+\.[a-z.]{2,})$/.test(found);
    const withoutHost = hasHost ? found.replace(/@[^@]*$/, "") : found;
    const [, opening, word] = /^(\*\*|)(.*?)(?:\*\*)?[.?]*$/.exec(withoutHost) as string[];
    const start = foundEnd - found.length + opening.length;
    const end = start + word.length;
    const lead = before(text, start, 48);
    // In "Welcome to React19!" the mark is the sentence's.
    const isExclaimed = /^[A-Za-z]+\d+!$/.test(word) && /[A-Za-z!,] $/.test(lead) && /^(?:$|[\r\n]| [A-Z])/.test(text.slice(end, end + 2));
    const strength = !/^(?:[(/]|:\S|=\S)/.test(text.slice(end, end + 2)) && (isExclaimed ? "weak" : passwordStrength(word));
    const setting = strength && !IN_PATH.test(lead) && settingOf(text, start, end);
    if (!setting) return;
    const hasSymbol = /[!@#$%^&*]/.test(word);
    if (strength !== "weak" && hasSymbol && setting.names.has("key")) report(start, end, "secret");
    else if (strength === "weak" ? isWeakPassword(word.replace(/!$/, ""), lead, setting) : isPassword(hasSymbol, lead, setting))
      report(start, end, "password");
    else if (strength === "evident") report(start, end, "secret");
  });
}

function isPassword(hasSymbol: boolean, lead: string, { near, names }: Setting): boolean {
  if (near.has("password") || names.has("login") || AFTER_ACCOUNT.test(lead)) return true;
  return near.has("login") && (hasSymbol || AFTER_USER.test(lead) || AFTER_LOGIN.test(lead));
}

function isWeakPassword(word: string, lead: string, { near, names, isTopic }: Setting): boolean {
  const isNamed = names.has("password") && !isTopic;
  if (/[a-z][-_][a-z]+[-_]/.test(word)) return isNamed && /^(?:[A-Za-z]{3,}-)+\d+$/.test(word);
  if (isNamed || (near.has("login") && AFTER_LOGIN.test(lead))) return true;
  if (!isWordAndNumber(word)) return false;
  return (near.has("password") && !isTopic) || /\b(?:admin|root) \/ $/.test(lead) || (near.has("login") && AFTER_USER.test(lead));
}
