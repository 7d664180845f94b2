import type { FileEvent, GitRewrite } from "../../../api/events";
import type { Timed } from "./change-events";
import type { DiskChange } from "./find-changes";
import type { KnownFiles } from "./known-files";
import { withText, type Snapshot } from "./read-snapshot";

/** Leaves the changes that are a person's. `earlier` are their edits that git took into a commit or a stash before those were seen. */
export async function withoutGitWork(
  changes: DiskChange[],
  rewrites: GitRewrite[],
  known: KnownFiles,
): Promise<{ own: DiskChange[]; earlier: Timed<FileEvent>[] }> {
  const byPath = new Map(rewrites.map((rewrite) => [rewrite.path, rewrite]));
  const [own, earlier, written] = [[] as DiskChange[], [] as Timed<FileEvent>[], new Map<string, Snapshot>()];
  for (const change of changes) {
    const { path, old, now } = change;
    if (!byPath.has(path)) {
      own.push(change);
      continue;
    }
    const { taken, left } = byPath.get(path)!;
    if (taken && old?.text !== undefined && !isSameText(old.text, taken.text))
      earlier.push({ at: Math.min(change.at, taken.at - 1), event: { type: "edit_file", path, before: old.text, after: taken.text } });
    const text = now && left !== undefined ? (await withText(known.folder, path, now)).text : undefined;
    if (left === null && now) own.push({ ...change, old: undefined, created: true });
    else if (typeof left === "string" && !now) own.push(change);
    else if (typeof left === "string" && now && text !== undefined && !isSameText(left, text))
      own.push({ ...change, old: { ...now, text: left } });
    else if (now) written.set(path, now);
    else known.snapshots.delete(path);
  }
  await known.learn(written);
  return { own, earlier };
}

/** Git may change the ends of lines on the way in and out. */
function isSameText(one: string, other: string): boolean {
  const plain = (text: string): string => text.replace(/^\ufeff|\r(?=\n)/g, "");
  return plain(one) === plain(other);
}
