import { isInside } from "../../platform/paths";
import { isNoteFile } from "../../workspace/memory-folder";
import type { Layout } from "../store/layout";
import { scan } from "../store/scan";
import type { NoteSource } from "../store/sources";

/** Each costs every hook one `stat`. */
const MOST = { folders: 100, files: 200 };

/** Where a change to the notes of `memory.include` shows with no walk: a new note in its folder's time, and an edit in its own. */
export function includedPlaces(layout: Layout, sources: NoteSource[]): string[] {
  const included = sources.filter(({ root }) => !isInside(layout.memoryDir, root) && !isInside(layout.localMemoryDir, root));
  const folders: string[] = [];
  const observer = { onFolder: (_: string, path: string) => folders.push(path) };
  // Under a glob from the workspace's root, folders change with every build, and files may be anything.
  const narrow = included.filter(({ root }) => root !== layout.workspace);
  const files = [...scan(layout, narrow, isNoteFile, observer).files.values()].sort((one, other) => other.mtime - one.mtime);
  const places = [
    ...narrow.map(({ root }) => layout.pathOf(root)),
    ...folders.sort((one, other) => one.split("/").length - other.split("/").length).slice(0, MOST.folders),
    ...files.slice(0, MOST.files).map(({ path }) => path),
  ];
  return [...new Set(places)];
}
