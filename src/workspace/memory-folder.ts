import { existsSync, lstatSync, type Dirent } from "node:fs";
import { join, resolve } from "node:path";
import { listFolder } from "../platform/list-folder";
import { trackedFiles } from "./git";
import { inMainCheckout } from "./worktree";

export const DEFAULT_FOLDER = "memory";
/** Where the memory goes when the project has a folder of its own under the wanted name. */
export const OTHER_FOLDER = ".workspace-memory";

/** The folder of saved notes, and within it that of the notes that agents and the archivist propose. */
export const KNOWLEDGE_FOLDER = "knowledge_base";
export const INBOX_FOLDER = "inbox";

/** Parts of the memory folder that stay out of git. A linked worktree uses the main checkout's. */
export const LOCAL_FOLDERS = ["raw", "digest", "insights", `${KNOWLEDGE_FOLDER}/${INBOX_FOLDER}`, ".meta/local"] as const;
export type LocalFolder = (typeof LOCAL_FOLDERS)[number];

/** Within the memory folder. */
export const OWN_PROFILES_FOLDER = ".meta/profiles";
/** The index, within the workspace, and the vectors within that. */
export const STORAGE_FOLDER = ".storage/memory";
export const VECTORS_FOLDER = "vectors";

/** How the name of a day's note starts. */
export const DAILY_NAME = /^\d{4}[-_.]?\d{2}[-_.]?\d{2}/;
const MARK = new RegExp(String.raw`^(\.meta|knowledge_base|memory\.md)$|${DAILY_NAME.source}.*\.(md|markdown)$`, "i");
const ATTACHMENT = /\.(txt|log|ya?ml|jsonl?|csv|png|jpe?g|gif|svg|webp|pdf)$/i;
const MOST_LISTED = 1000;

export function isNoteFile(path: string): boolean {
  return /\.(md|markdown|mdx|mdc)$/i.test(path) || /(^|\/)knowledge_base\/.*\.ya?ml$/i.test(path);
}

/** Anything else in the folder may be source code, which is not ours. */
export function isNoteOrAttachment(path: string): boolean {
  return isNoteFile(path) || ATTACHMENT.test(path);
}

/** In some repositories `memory/` is source code, so a folder is only indexed unasked when it shows that it is a memory. */
export function holdsMemory(folder: string): boolean {
  return listFolder(folder).some(({ name }) => MARK.test(name));
}

/** Whether a person has saved or shared a note in this memory folder. */
export function holdsOwnNote(folder: string): boolean {
  return childrenOf(join(folder, KNOWLEDGE_FOLDER)).some(({ name }) => name !== INBOX_FOLDER);
}

/** The agent in whose folder a record lies. */
export function recorderOf(path: string): string | undefined {
  const folders = path.split("/").slice(0, -1);
  return folders.findLast((_, at) => folders[at - 1]?.toLowerCase() === "raw");
}

/** The wanted folder, unless it is the project's own. The disk alone decides, so every front end and worktree agrees. */
export function memoryFolderIn(workspace: string, wanted = DEFAULT_FOLDER): string {
  const checkouts = [...new Set([inMainCheckout(workspace), workspace])];
  const places = (folder: string): string[] => checkouts.map((checkout) => resolve(checkout, folder));
  // Once chosen it stays, also on a branch that lacks the project's folder.
  if (wanted === DEFAULT_FOLDER && places(OTHER_FOLDER).some(holdsMemory)) return OTHER_FOLDER;
  return !places(wanted).some(wasStarted) && places(wanted).some(belongsToProject) ? OTHER_FOLDER : wanted;
}

/** Whether a memory was started in a folder of the project's own. `tracked` is what git tracks there. */
export function isMixedWithProject(folder: string, tracked: string[]): boolean {
  const theirs = tracked.filter((name) => !/^(knowledge_base\/|MEMORY\.md$)|(^|\/)\./.test(name));
  const [code, inRaw] = [theirs.filter(isCode), theirs.filter((name) => name.startsWith("raw/"))];
  // Agents' records are dated, and may be committed with whatever they refer to.
  const hidesTheirs = (inRaw.length > 0 || code.some(localFolderOf)) && !inRaw.some(hasMark);
  return hidesTheirs || hasStrayCode(folder) || code.length > Math.max(2, theirs.length - code.length);
}

/** A name is a file's path within the memory folder, with `/`. */
export function localFolderOf(name: string): LocalFolder | undefined {
  return LOCAL_FOLDERS.find((folder) => name[folder.length] === "/" && name.startsWith(folder));
}

function wasStarted(folder: string): boolean {
  return ["format.json", "local"].some((name) => existsSync(join(folder, ".meta", name)));
}

function belongsToProject(folder: string): boolean {
  if (!existsSync(folder)) return false;
  if (lstatSync(folder).isFile()) return true;
  const names = someFilesIn(folder);
  const [notes, code] = [names.filter(isNoteFile).length, names.filter(isCode).length];
  if (holdsMemory(folder) || names.some(hasMark)) return code > notes || hasStrayCode(folder);
  return code > 0 || (notes === 0 && names.length > 0) || (names.some(localFolderOf) && trackedFiles(folder).some(localFolderOf));
}

/** Code right inside a folder that we keep out of git. What agents leave there is further down. */
function hasStrayCode(folder: string): boolean {
  return ["raw", "digest", "insights"].some((name) => childrenOf(join(folder, name)).some((child) => child.isFile() && isCode(child.name)));
}

function hasMark(name: string): boolean {
  return name.split("/").some((part) => MARK.test(part));
}

function isCode(name: string): boolean {
  return !isNoteOrAttachment(name) && !/(~|Thumbs\.db|desktop\.ini)$/.test(name);
}

/** The shallowest first, without hidden ones. */
function someFilesIn(folder: string): string[] {
  const [files, folders]: string[][] = [[], [""]];
  for (const prefix of folders) {
    if (files.length + folders.length > MOST_LISTED && files.length > 0) break;
    for (const child of childrenOf(join(folder, prefix))) {
      if (child.isDirectory()) folders.push(`${prefix}${child.name}/`);
      else if (child.isFile()) files.push(prefix + child.name);
    }
  }
  return files;
}

function childrenOf(folder: string): Dirent[] {
  return listFolder(folder).filter(({ name }) => !name.startsWith("."));
}
