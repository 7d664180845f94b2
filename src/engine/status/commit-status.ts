import { isCommitPath } from "../../api/commits";
import type { Entry, MarkedEntry } from "../../api/entry";
import type { Decision } from "../store/ledger";

type CommitName = Pick<Decision, "path" | "id" | "messageHash">;

/** What was decided about a commit. It outlasts a rebase, and covers a commit that the index leaves out. */
export interface CommitMark extends Pick<MarkedEntry, "supersededBy" | "disputedBy"> {
  on: CommitName;
  isForgotten?: boolean;
}

/** A rebase changes the id, and leaves the message. */
export function isAboutCommit({ path, id, messageHash }: CommitName, commit: Entry): boolean {
  return isCommitPath(path) && (id === commit.id || (messageHash !== undefined && messageHash === commit.messageHash));
}

export function statusOfCommit(commit: Entry, marks: CommitMark[]): Omit<CommitMark, "on"> {
  const own = marks.filter(({ on }) => isAboutCommit(on, commit));
  return {
    isForgotten: own.some(({ isForgotten }) => isForgotten),
    supersededBy: own.find(({ supersededBy }) => supersededBy)?.supersededBy,
    disputedBy: own.find(({ disputedBy }) => disputedBy)?.disputedBy,
  };
}
