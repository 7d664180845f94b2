import type { Settings } from "../../api/settings";
import { sidesOfDiff, withoutMatches } from "../text/mapped-text";
import { quoteMaskedValues } from "./front-matter";
import type { Search } from "./literals";
import { applyMarks, hideMasks, mark, maskLines, type MaskMap, type MaskingRule } from "./masks";
import { findAssignments } from "./rules/assignments";
import { findCommandPasswords } from "./rules/commands";
import { findEmails, findPhones } from "./rules/contacts";
import { findEnvironmentValues } from "./rules/environment";
import { findAuthorization, findCookies } from "./rules/headers";
import { findKubernetesSecrets } from "./rules/kubernetes";
import { findLoginCalls } from "./rules/login-calls";
import { findPasswordLike } from "./rules/password-like";
import { findPrivateKeys } from "./rules/private-keys";
import { findRandomStrings } from "./rules/random-strings";
import { findPipedSecrets } from "./rules/standard-input";
import { findStatedSecrets } from "./rules/statements";
import { findTableCells } from "./rules/tables";
import { findUrlPasswords } from "./rules/urls";
import { findVendorTokens } from "./rules/vendor-tokens";
import { searchForItems } from "./wildcards";

/** Raise this when a rule changes: an index that was built under another version is rebuilt. */
export const REDACTION_VERSION: number = 9;

/** Masks secrets as `[redacted:kind]` and keeps every line break. `keepContacts` leaves e-mail addresses and phone numbers. */
export type Redactor = (text: string, options?: { keepContacts?: boolean }) => string;

const SECRET_RULES: MaskingRule[] = [
  findPrivateKeys,
  findVendorTokens,
  findAuthorization,
  findCookies,
  findUrlPasswords,
  findCommandPasswords,
  findPipedSecrets,
  findLoginCalls,
  findEnvironmentValues,
  findPasswordLike,
  findStatedSecrets,
  // The sign of an added line is also a character of Base64.
  ignoringDiffSigns(findRandomStrings),
  ...[findAssignments, findTableCells, findKubernetesSecrets].map(seeingThroughDiffs),
];
const CONTACT_RULES: MaskingRule[] = [findEmails, findPhones];

const MAX_PASSES = 6;

export function createRedactor(lists: { allow: string[]; deny: string[] }): Redactor {
  const findAllowed = lists.allow.length > 0 ? searchForItems(lists.allow) : undefined;
  const findDenied = searchForItems(lists.deny);
  const deny: MaskingRule = (text, report) => findDenied(text, (start, end) => report(start, end, "custom"));
  const secrets = combine([...SECRET_RULES, deny]);
  const everything = combine([...SECRET_RULES, deny, ...CONTACT_RULES]);
  return (text, options) => redact(text, options?.keepContacts ? secrets : everything, findAllowed);
}

export function redactorFor(settings: Settings): Redactor {
  return createRedactor({ allow: settings["redaction.allow"], deny: settings["redaction.deny"] });
}

/** All that decides how a text is masked, for the stamp of whatever holds masked text. */
export function maskingRulesOf(settings: Settings): unknown[] {
  return [REDACTION_VERSION, settings["redaction.allow"], settings["redaction.deny"]];
}

function combine(rules: MaskingRule[]): MaskingRule {
  return seeingThroughColours((text, report) => rules.forEach((rule) => rule(text, report)));
}

/**
 * A mask can uncover a secret that was glued to the one it replaced, so passes repeat until the text is stable.
 * Following a long chain of those would take quadratic time: the last passes give up its lines, and then the text.
 */
function redact(text: string, rule: MaskingRule, findAllowed?: Search): string {
  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    const marks = findMarks(text, rule, findAllowed);
    if (!marks) return text;
    const masked = applyMarks(text, marks);
    if (masked === text) return text;
    text = quoteMaskedValues(pass < MAX_PASSES - 1 ? masked : maskChangedLines(text, masked));
  }
  return maskLines(text);
}

function maskChangedLines(text: string, masked: string): string {
  const lines = text.split("\n");
  const changed = masked.split("\n");
  return lines.map((line, index) => (line === changed[index] ? line : maskLines(line))).join("\n");
}

function findMarks(text: string, rule: MaskingRule, findAllowed?: Search): MaskMap | undefined {
  const visible = hideMasks(text);
  let marks: MaskMap | undefined;
  let allowed: Uint8Array | undefined;
  rule(visible, (start, end, kind) => {
    // An allowed word inside a longer secret must not open a hole in it: only a finding that is wholly allowed is dropped.
    if (findAllowed && !(allowed ??= coverage(visible, findAllowed)).subarray(start, end).includes(0)) return;
    mark((marks ??= new Uint8Array(text.length)), start, end, kind);
  });
  return marks;
}

function coverage(text: string, search: Search): Uint8Array {
  const covered = new Uint8Array(text.length);
  search(text, (start, end) => covered.fill(1, start, end));
  return covered;
}

// eslint-disable-next-line no-control-regex -- the escape character is what this looks for
const COLOUR_CODE = /(?:\x1b|\\u001[bB])\[[\d;:]{0,40}[mK]/g;

/** Runs a rule on the text without its terminal colour codes too, since a highlighter can put them inside a key. `plainOutput` would lose the positions. */
function seeingThroughColours(rule: MaskingRule): MaskingRule {
  return (text, report) => {
    const plain = (text.includes("\x1b") || text.includes("\\u001")) && withoutMatches(text, COLOUR_CODE);
    if (plain && plain.text.length < text.length) {
      rule(plain.text, (start, end, kind) => {
        if (end > start) report(...plain.spanOf(start, end), kind);
      });
    }
    rule(text, report);
  };
}

const LINE_CONTENT = /\S[^\r\n]*/g;

/** Runs a rule on each side of a diff too, since the signs hide where a line starts and which line follows it. */
function seeingThroughDiffs(rule: MaskingRule): MaskingRule {
  return (text, report) => {
    rule(text, report);
    for (const side of sidesOfDiff(text)) {
      rule(side.text, (start, end, kind) => {
        // Line by line, so that the signs and the other side's lines stay.
        for (const { 0: line, index } of side.text.slice(start, end).matchAll(LINE_CONTENT))
          report(...side.spanOf(start + index, start + index + line.length), kind);
      });
    }
  };
}

/** Runs a rule with a space in place of the plus sign of each added line. */
function ignoringDiffSigns(rule: MaskingRule): MaskingRule {
  return (text, report) => rule(text.replace(/^\+/gm, " "), report);
}
