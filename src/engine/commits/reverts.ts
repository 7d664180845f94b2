import { broughtBy, type Commit } from "../../workspace/commits";
import { subjectOf } from "./message";

/** As git writes it. For a merge, it goes on to name the parent that stays. */
const REVERTS = /^This reverts commit ([\da-f]{7,64})(?:, reversing\s+changes made to ([\da-f]{40,64}))?/gm;
const REVERTS_SUBJECT = /^Revert "(.+)"|^revert: (.+)/i;
/** Each takes a run of git. */
const MOST_MERGES = 20;

/** By hash, the commit that undid each. A revert that was itself reverted undoes nothing. Takes them newest first. */
export async function revertsAmong(commits: Commit[], folder: string): Promise<Map<string, string>> {
  const reverted = new Map<string, string>();
  let merges = 0;
  for (const [at, { hash, message }] of commits.entries()) {
    const [named, quoted] = [[...message.matchAll(REVERTS)], REVERTS_SUBJECT.exec(subjectOf(message))];
    if ((named.length === 0 && !quoted) || reverted.has(hash)) continue;
    const older = commits.slice(at + 1);
    const undone: string[] = [];
    for (const [, start, parent] of named) {
      const target = parent ? undefined : older.find((each) => each.hash.startsWith(start));
      if (target) undone.push(target.hash);
      else if (parent && merges++ < MOST_MERGES) undone.push(...(await broughtBy(folder, start, parent)));
    }
    // A rebase changes the hash that the message names, and leaves the subject.
    const bySubject = quoted && undone.length === 0 && older.find((each) => subjectOf(each.message) === (quoted[1] ?? quoted[2]));
    for (const each of bySubject ? [bySubject.hash] : undone) if (!reverted.has(each)) reverted.set(each, hash);
  }
  return reverted;
}

/** The first hash that a revert's message names. */
export function hashUndoneBy({ message }: Commit): string | undefined {
  return [...message.matchAll(REVERTS)].at(0)?.[1];
}
