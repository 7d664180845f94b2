import type { Warning } from "../core/errors";
import { isTracked } from "../core/git-index";
import { LOCAL_FOLDERS, type Layout } from "./layout";

/** No ignore file holds for what git tracks. Tracked bookkeeping makes us take the files that came with it for ours, and write to them. */
export function trackedWarnings(layout: Layout): Warning[] {
  const bookkeeping = layout.localDir(".meta/local");
  if (!isTracked(bookkeeping)) return [];
  // A repository chooses the folder's name, so it has no place in a command to paste.
  const folders = LOCAL_FOLDERS.join(" ");
  const command = `git rm -r --cached --ignore-unmatch ${folders}`;
  const message = `Git tracks files here, so your recorded work could be committed. To stop that and keep the files, run \`${command}\` in the memory folder.`;
  return [{ path: layout.pathOf(bookkeeping), message }];
}
