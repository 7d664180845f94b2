import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { OWNER_FILE } from "../../platform/owner-only";
import { createWhole, writeWhole } from "../../platform/whole-file";

// The file by which a local folder keeps itself out of git, so that the user's own is never touched.

const RULE = "*\n";
const APPENDED = `\n${RULE}`;
/** The last rule decides. */
const LAST_RULE = /(^|\n)\*\r?\n*$/;
const DATE_LINE = /^# made (\d{1,20})\r?\n/m;

/** One that came with the repository must not let recorded text into git. */
export function ignoreAll(file: string): void {
  if (!createWhole(file, RULE, OWNER_FILE.mode) && !LAST_RULE.test(readFileSync(file, "utf8"))) appendFileSync(file, APPENDED);
}

/** Our rule is the whole file, or was added to the project's. */
export function stopIgnoring(file: string): void {
  const text = readFileSync(file, "utf8");
  if (isOwnIgnore(text)) rmSync(file);
  else if (text.endsWith(APPENDED)) writeWhole(file, text.slice(0, -APPENDED.length));
}

/** Whether we made the whole of it, dated or not. */
export function isOwnIgnore(text: string): boolean {
  return text.replace(DATE_LINE, "").replace("\r", "") === RULE;
}

export function datedIgnore(made: string): string {
  return `# made ${made}\n${RULE}`;
}

export function dateInIgnore(text: string): string | undefined {
  return DATE_LINE.exec(text)?.[1];
}
