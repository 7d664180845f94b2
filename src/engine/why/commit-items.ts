import type { LineRange, WhyCommit } from "../../api/why";
import { clip, oneLine } from "../../platform/strings";
import type { Commit } from "../../workspace/commits";
import { bodyOfCommit, entryOf } from "../commits/read-commits";
import { statusOfCommit } from "../status/commit-status";
import type { EntryStatus } from "../status/entry-status";
import type { CodeLines } from "./code-lines";

const LONGEST_BODY = 2000;

export interface CommitItemServices {
  entryStatus: EntryStatus;
  /** It also takes out what was erased, which a commit's message may still hold. */
  mask: (text: string) => string;
}

/** A forgotten commit keeps its place, without its words, so that the work under it is not taken for another's. */
export function commitItem(commit: Commit, { entryStatus, mask }: CommitItemServices): Omit<WhyCommit, "lines"> {
  const entry = entryOf(commit, [], mask);
  const { title, author = "", timestamp } = entry;
  const { isForgotten, supersededBy, disputedBy } = statusOfCommit(entry, entryStatus.commitMarks());
  return {
    kind: "commit",
    commit: commit.hash,
    time: timestamp,
    author,
    text: isForgotten ? "A commit whose message was forgotten" : oneLine(title),
    body: isForgotten ? "" : clip(bodyOfCommit(entry), LONGEST_BODY),
    supersededBy,
    disputedBy,
  };
}

/** A range runs on over blank lines and lone braces. */
export function rangesOf(lines: number[], code: CodeLines): LineRange[] {
  const [wanted, ranges] = [new Set(lines), [] as LineRange[]];
  code.worded.forEach((line, place) => {
    if (!wanted.has(line)) return;
    if (wanted.has(code.worded[place - 1])) ranges[ranges.length - 1].endLine = line;
    else ranges.push({ startLine: line, endLine: line });
  });
  return ranges;
}
