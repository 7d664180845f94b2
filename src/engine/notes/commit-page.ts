import type { Entry } from "../../api/entry";
import { dayOf } from "../../api/labels";
import { bodyOfCommit } from "../commits/read-commits";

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
