import { isCommitPath } from "../../api/commits";
import type { Entry } from "../../api/entry";
import type { Decision } from "../store/ledger";

/** The one test of whether a decision covers a commit. A rebase changes the id, and leaves the message. */
export function isAboutCommit({ path, id, messageHash }: Pick<Decision, "path" | "id" | "messageHash">, commit: Entry): boolean {
  return isCommitPath(path) && (id === commit.id || (messageHash !== undefined && messageHash === commit.messageHash));
}

/** Also for a commit that the index leaves out. */
export function isCommitForgotten(commit: Entry, decisions: Decision[]): boolean {
  return decisions.some((each) => each.action === "retract" && isAboutCommit(each, commit));
}
