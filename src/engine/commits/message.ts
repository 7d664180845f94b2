import { splitLines } from "../../platform/decode-text";
import { roughWordsIn } from "../../platform/strings";
import type { Commit } from "../../workspace/commits";

export interface CommitMessage {
  subject: string;
  body: string;
}

/** A credit, wherever a squash has left it, and the lines that git and agents add. */
const BOILERPLATE = /^(?:[\w-]+-by: |\(cherry picked from commit |\W{0,4}Generated with \[).*\n?/gim;
/** Such as `Change-Id: I8f3`, in the last paragraph. */
const TRAILER = /^\w+(?:-\w+)+: /;
/** What Conventional Commits and a ticket's number put before the words. */
const PREFIX = /^(?:\w+(?:\([^)]*\))?!?:|\[[^\]]*\]|[A-Z]+-\d+:?) /;
const FILE_NAME = /\.[a-z]{1,5}$/;
const BOT = /\bbot\b/i;

export function subjectOf(message: string): string {
  return message.split(/[\r\n]/, 1)[0].trim();
}

export function splitMessage(message: string): CommitMessage {
  const [, ...lines] = splitLines(message);
  const paragraphs = lines
    .join("\n")
    .replace(BOILERPLATE, "")
    .replace(/^\n+/, "")
    .trimEnd()
    .split(/\n{2,}/);
  if (paragraphs[paragraphs.length - 1].split("\n").every((line) => TRAILER.test(line))) paragraphs.pop();
  return { subject: subjectOf(message), body: paragraphs.join("\n\n") };
}

/** Not a bot's, not waiting to be squashed, and more than "wip", "Update README.md" or "Initial commit". */
export function isTellingCommit({ author, email, message, parents }: Commit): boolean {
  if (BOT.test(author) || email.includes("[bot]") || message.startsWith("fixup! ")) return false;
  const { subject, body } = splitMessage(message);
  const words = roughWordsIn(`${subject.replace(PREFIX, "")} ${body}`.slice(0, 200));
  return words.filter((word) => /\p{L}/u.test(word) && !FILE_NAME.test(word)).length >= (parents.length === 0 ? 3 : 2);
}
