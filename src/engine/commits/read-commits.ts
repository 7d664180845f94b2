import { commitId, commitPath } from "../../api/commits";
import type { Entry } from "../../api/entry";
import { dayOf } from "../../api/labels";
import { contentHash } from "../../platform/hashes";
import { clip, oneLine } from "../../platform/strings";
import { commitsIn, type Commit } from "../../workspace/commits";
import { isTellingCommit, splitMessage } from "./message";
import { revertsAmong } from "./reverts";

export interface CommitLog {
  /** Newest first. */
  all: Commit[];
  /** Those that are worth an entry. Of several with one message, the newest stands for all. */
  telling: Commit[];
  /** By hash, the commit that undid each. */
  reverted: Map<string, string>;
}

/** In characters. More is masked than is kept, so that the cut splits no secret. */
const LONGEST = { masked: 64_000, body: 4000, subject: 300 };
const MOST_FILES = 20;

/** Messages alone are quick to list, so no state is kept that a rebase could outdate. Throws a `GitFailure`. */
export async function readCommits(workspace: string, most: number, signal?: AbortSignal): Promise<CommitLog> {
  const all = await commitsIn(workspace, most, signal);
  const seen = new Set<string>();
  const telling = all.filter((commit) => isTellingCommit(commit) && seen.size < seen.add(commit.message).size);
  return { all, telling, reverted: await revertsAmong(all, workspace) };
}

/** Masked. Its lines are those of the message: the subject, an empty line, then the body. */
export function entryOf({ hash, time, author, message }: Commit, files: string[], mask: (text: string) => string): Entry {
  const { subject, body } = splitMessage(mask(message.slice(0, LONGEST.masked)));
  const text = clip(body || subject, LONGEST.body);
  return {
    id: commitId(hash),
    path: commitPath(hash),
    startLine: 1,
    endLine: body ? text.split("\n").length + 2 : 1,
    title: clip(subject, LONGEST.subject),
    text,
    layer: "commit",
    sourceType: "commit",
    timestamp: new Date(time).toISOString(),
    commit: hash,
    messageHash: contentHash(JSON.stringify(splitMessage(message))),
    author: oneLine(mask(author), 100),
    tags: [],
    links: [],
    files: files.length > 0 ? maskedPaths(files.slice(0, MOST_FILES), mask) : undefined,
    hash: contentHash(text),
    position: 0,
  };
}

/** Empty for a commit that has only a subject, which is then its entry's text too. */
export function bodyOfCommit({ text, endLine }: Entry): string {
  return endLine > 1 ? text : "";
}

/** The message, then what else is known of the commit. */
export function commitLines(entry: Entry, revertedBy?: string): string[] {
  const { id, commit, author, title, text, files = [] } = entry;
  const body = bodyOfCommit(entry);
  return [
    ...(body ? [title, "", ...body.split("\n")] : [text]),
    "",
    `Commit ${commit}, by ${author} on ${dayOf(entry)}.`,
    ...(revertedBy ? [`It was reverted by ${revertedBy}.`] : []),
    ...files.map((file) => `  ${file}`),
    `\`git show ${id}\` has the whole change.`,
  ];
}

export function maskedPaths(paths: string[], mask: (text: string) => string): string[] {
  return paths.length > 0 ? mask(paths.join("\n")).split("\n") : [];
}
