import { seeingThroughColours } from "./colours.js";
import { applyMarks, hideMasks, mark, type Marks, type Rule } from "./masks.js";
import { findAssignments } from "./rules/assignments.js";
import { findCommandPasswords } from "./rules/commands.js";
import { findEmails, findPhones } from "./rules/contacts.js";
import { findAuthorization, findCookies } from "./rules/headers.js";
import { findPrivateKeys } from "./rules/private-keys.js";
import { findUrlPasswords } from "./rules/urls.js";
import { findVendorTokens } from "./rules/vendor-tokens.js";
import { findWildcard, parseWildcard, type Wildcard } from "./wildcards.js";

/** Raise this when a rule changes: an index that was built under another version is rebuilt. */
export const REDACTION_VERSION: number = 1;

/** Masks secrets as `[redacted:kind]` and keeps every line break. `keepContacts` leaves e-mail addresses and phone numbers. */
export type Redactor = (text: string, options?: { keepContacts?: boolean }) => string;

const SECRET_RULES: Rule[] = [
  findPrivateKeys,
  findVendorTokens,
  findAuthorization,
  findCookies,
  findUrlPasswords,
  findCommandPasswords,
  findAssignments,
];
const CONTACT_RULES: Rule[] = [findEmails, findPhones];

const MAX_PASSES = 4;

export function createRedactor(lists: { allow: string[]; deny: string[] }): Redactor {
  const allow = lists.allow.map(parseWildcard);
  const deny = lists.deny.map(parseWildcard).map((item): Rule => (text, report) => findWildcard(text, item, (start, end) => report(start, end, "custom")));
  const secrets = combine([...SECRET_RULES, ...deny]);
  const everything = combine([...SECRET_RULES, ...deny, ...CONTACT_RULES]);
  return (text, options) => redact(text, options?.keepContacts ? secrets : everything, allow);
}

function combine(rules: Rule[]): Rule {
  return seeingThroughColours((text, report) => rules.forEach((rule) => rule(text, report)));
}

/** A mask can uncover a secret that was glued to the one it replaced, so passes repeat until the text is stable. */
function redact(text: string, rule: Rule, allow: Wildcard[]): string {
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const marks = findMarks(text, rule, allow);
    const masked = marks ? applyMarks(text, marks) : text;
    if (masked === text) return text;
    text = masked;
  }
  // Only a chain built for the purpose gets here. Following it to its end would take quadratic time.
  return text.replace(/\S[^\r\n\u2028\u2029]*/g, "[redacted:secret]");
}

function findMarks(text: string, rule: Rule, allow: Wildcard[]): Marks | undefined {
  const visible = hideMasks(text);
  let marks: Marks | undefined;
  let allowed: Uint8Array | undefined;
  rule(visible, (start, end, kind) => {
    // An allowed word inside a longer secret must not open a hole in it: only a finding that is wholly allowed is dropped.
    if (allow.length > 0 && !(allowed ??= findAllowed(visible, allow)).subarray(start, end).includes(0)) return;
    mark((marks ??= new Uint8Array(text.length)), start, end, kind);
  });
  return marks;
}

function findAllowed(text: string, allow: Wildcard[]): Uint8Array {
  const allowed = new Uint8Array(text.length);
  for (const item of allow) findWildcard(text, item, (start, end) => allowed.fill(1, start, end));
  return allowed;
}
