import { closeSync, existsSync, lstatSync, mkdirSync, openSync, readFileSync, readSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MemoryError } from "../../platform/errors";
import { OWNER_FILE, OWNER_FOLDER, restrictToOwner } from "../../platform/owner-only";
import { createWhole, USUAL_MODE } from "../../platform/whole-file";
import { ignoredByGit, trackedFiles } from "../../workspace/git";
import {
  BOOKKEEPING_FOLDER,
  FORMAT_FILE,
  IGNORE_FILE,
  KNOWLEDGE_FOLDER,
  LOCAL_FOLDERS,
  MAIN_NOTES,
  memoryFolderIn,
  META_FOLDER,
  type LocalFolder,
} from "../../workspace/memory-folder";
import type { Layout } from "./layout";
import { ignoreAll } from "./own-ignore";

export const FORMAT_VERSION = 1;
const HEAD_BYTES = 1024;
/** For a release that changes the local files to write. Format 1 needs none. */
const LOCAL_FORMAT_FILE = `${BOOKKEEPING_FOLDER}/${basename(FORMAT_FILE)}`;

/** Git refuses to write over an untracked file, so a teammate's commit of the same one would stop a pull. It does write over an ignored one. */
const META_IGNORE = { name: `${META_FOLDER}/${IGNORE_FILE}`, text: `/${IGNORE_FILE}\n/${basename(FORMAT_FILE)}\n` };
/** What release 0.1.0 put in a new `MEMORY.md`. */
const EMPTY_NOTES = "<!-- Write what you and your agents should always know about this project, one fact to a bullet. -->\n";

/** A later release may store things that this one would misread, so its memory is left untouched. Asked at each write, as a pull may bring one. */
export function assertKnownFormat(layout: Layout): void {
  assertReadable(`${layout.folder}/`, formatOf(layout));
}

/** For a memory, or a backup of one. */
export function assertReadable(what: string, format: number): void {
  if (format > FORMAT_VERSION)
    throw new MemoryError("storage", `${describeFormat(what, format, FORMAT_VERSION)}. Update Workspace Memory.`);
}

export function describeFormat(what: string, format: number, known: number): string {
  return `${what} has format ${format}, and this release reads up to ${known}`;
}

/** Worktrees share the local files, and a switch of branch leaves them as they are. So the main checkout's mark counts too, and one among them. */
export function formatOf(layout: Layout): number {
  const files = [layout.memoryDir, layout.localMemoryDir].map((folder) => join(folder, FORMAT_FILE));
  const marks = [...new Set(files), join(layout.localMemoryDir, LOCAL_FORMAT_FILE)].filter(
    (file) => existsSync(file) && layout.contains(file),
  );
  return Math.max(1, ...marks.map((file) => statedFormat(file)));
}

/** The number under this key near the start of one of our JSON files. 0 when it is missing or damaged. */
export function statedFormat(file: string, key = "version"): number {
  let descriptor = -1;
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return 0;
    descriptor = openSync(file, "r");
    const head = Buffer.alloc(HEAD_BYTES);
    // Without its zero bytes, UTF-16 reads as ASCII.
    const text = head.toString("latin1", 0, readSync(descriptor, head)).replaceAll("\0", "");
    return Number(new RegExp(`"${key}"\\s*:\\s*(\\d+)`).exec(text)?.[1] ?? 0);
  } catch {
    return 0;
  } finally {
    if (descriptor >= 0) closeSync(descriptor);
  }
}

/** Creates what is missing of the memory folder, and returns the paths that it made. Git sees none of it. */
export function createMemoryFolder(layout: Layout): string[] {
  assertSameFolder(layout);
  for (const folder of [META_FOLDER, KNOWLEDGE_FOLDER]) {
    layout.assertContains(join(layout.memoryDir, folder));
    mkdirSync(join(layout.memoryDir, folder), { recursive: true });
  }
  return [META_IGNORE, { name: FORMAT_FILE, text: `${JSON.stringify({ version: FORMAT_VERSION })}\n` }]
    .filter(({ name, text }) => createWhole(join(layout.memoryDir, name), text))
    .map(({ name }) => `${layout.folder}/${name}`);
}

/** Writes a new note, and never over another file. An equal one is from a move that was cut short. */
export function createNote(layout: Layout, path: string, content: string | Buffer): void {
  const [file, local] = [layout.fileOf(path), layout.localFolderOf(path)];
  if (local) layout.assertOwn(file);
  else layout.assertContains(file);
  createMemoryFolder(layout);
  if (local) makeLocalFolder(layout, local);
  else mkdirSync(dirname(file), { recursive: true });
  if (!createWhole(file, content, local ? OWNER_FILE.mode : USUAL_MODE) && !readFileSync(file).equals(Buffer.from(content)))
    throw new MemoryError("storage", `${path} exists already. Rename it, and try again.`);
}

/** Says why the memory is not in the folder that the settings name. */
export function otherFolderNote({ folder, wantedFolder }: Layout): string | undefined {
  return folder === wantedFolder ? undefined : `${wantedFolder}/ holds the project's own files, so the memory is kept in ${folder}/.`;
}

/** For what release 0.1.0 left: files that others could read, and untracked ones that stood in git's way. */
export function upgradeFolders(layout: Layout): void {
  for (const folder of [...LOCAL_FOLDERS.map((name) => layout.localDir(name)), layout.storageDir])
    if (layout.contains(folder)) restrictToOwner(folder);
  const [format, notes] = [FORMAT_FILE, MAIN_NOTES].map((name) => join(layout.memoryDir, name));
  if (!existsSync(format) || !layout.contains(format) || !createWhole(join(layout.memoryDir, META_IGNORE.name), META_IGNORE.text)) return;
  const isEmpty = lstatSync(notes, { throwIfNoEntry: false })?.size === EMPTY_NOTES.length && readFileSync(notes, "utf8") === EMPTY_NOTES;
  if (isEmpty && ignoredByGit([notes]).get(notes) === false && trackedFiles(notes).length === 0) rmSync(notes);
}

export function makeLocalFolder(layout: Layout, name: LocalFolder = BOOKKEEPING_FOLDER): string {
  assertKnownFormat(layout);
  assertSameFolder(layout);
  makeIgnoredFolder(layout, layout.localDir(name));
  return layout.localDir(name);
}

/** Git ignores it, and only its owner can enter it. */
export function makeIgnoredFolder(layout: Layout, folder: string): void {
  const file = join(folder, IGNORE_FILE);
  layout.assertOwn(file);
  mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder, OWNER_FOLDER);
  restrictToOwner(folder);
  ignoreAll(file);
}

/** Since this process started, a switch of branch may have brought the project's own folder, or the memory may have moved out of it. */
function assertSameFolder(layout: Layout): void {
  const folder = memoryFolderIn(layout.workspace, layout.wantedFolder);
  if (folder === layout.folder || layout.folder !== layout.wantedFolder) return;
  throw new MemoryError(
    "storage",
    `${layout.folder}/ is the project's own folder, so the memory is now in ${folder}/. Reload the window, or start the agent again.`,
  );
}
