import { commitId } from "../../../api/commits";
import type { Entry } from "../../../api/entry";
import type { GitEvent } from "../../../api/events";
import { codeSpan } from "../../../platform/markdown";
import { count, oneLine } from "../../../platform/strings";
import { codeBlock, headingFor, type SelfCondensingKind } from "./event-kind";

/** `files` has one path a line, and may be cut short of `count`. */
type Git = { type: "git"; operation: GitEvent["operation"]; commit: string; message: string; files: string; count: number };

const MOST_FILES = 200;
/** The message of a reset that leaves HEAD where it is. */
export const IN_PLACE = "to HEAD";

export const git: SelfCondensingKind<Git, "operation"> = {
  inputs: { git: { "operation!": "text", commit: "text", message: "text", paths: "texts" } },
  role: "action",
  isStep: true,
  movesFiles: (event) => event.operation !== "commit" && event.count > 0,
  headings: {
    "Git switch": { operation: "switch" },
    "Git stash": { operation: "stash" },
    "Git unstash": { operation: "unstash" },
    "Git rebase": { operation: "rebase" },
    "Git merge": { operation: "merge" },
    "Git pull": { operation: "pull" },
    "Git reset": { operation: "reset" },
    "Git commit": { operation: "commit" },
  },
  texts: ["message"],
  condense({ operation, commit = "", message, paths: given = [] }, { clean, recordable }) {
    if (!headingFor(git.headings, { operation })) return "unknown git operation";
    const paths = recordable(given);
    const files = paths.slice(0, MOST_FILES).map((path) => oneLine(clean(path), 500));
    const hash = /^[\da-f]{7,64}$/.test(commit) ? commit : "";
    return { type: "git", operation, commit: hash, message: oneLine(clean(message), 300), files: files.join("\n"), count: paths.length };
  },
  write: (event) => [
    headingFor(git.headings, event),
    `${count(event.count, "file")}${event.commit && `, at ${codeSpan(event.commit)}`}`,
    codeBlock(event.message, "text"),
    codeBlock(event.files, "files"),
  ],
  read: ({ line, spans, code }) => ({
    commit: spans[0] ?? "",
    message: code.text ?? "",
    files: code.files ?? "",
    count: parseInt(line) || 0,
  }),
  timeline: ({ operation, commit, message, files }) => ({
    kind: "command",
    text: [`git ${operation}`, operation === "commit" && commitId(commit), message && codeSpan(message, 160)].filter(Boolean).join(" "),
    files: files.split("\n").filter(Boolean),
  }),
};

/** For an entry of this kind. `write` puts the subject on a line of its own. */
export function isCommitOf(subject: string, { title, text }: Pick<Entry, "title" | "text">): boolean {
  return title.includes(headingFor(git.headings, { operation: "commit" })) && text.includes(`\n${subject}\n`);
}

/** It throws edits away, and is no move. */
export function isResetInPlace({ operation, message }: Pick<Git, "operation" | "message">): boolean {
  return operation === "reset" && message === IN_PLACE;
}
