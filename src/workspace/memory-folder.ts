import { existsSync, lstatSync, type Dirent } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Layer } from "../api/entry";
import { INSIGHTS, type InsightKind } from "../api/insights";
import { DEFAULT_FOLDER } from "../api/settings";
import { listFolder } from "../platform/list-folder";
import { escapeRegExp } from "../platform/strings";
import { trackedFiles } from "./git";
import { inMainCheckout } from "./worktree";

/** Where the memory goes when the project has a folder of its own under the wanted name. */
export const OTHER_FOLDER = ".workspace-memory";

// The names within the memory folder.
/** The notes that every session starts with. Some agents keep theirs beside the memory folder, and not in it. */
export const MAIN_NOTES = "MEMORY.md";
/** The saved notes, and among them those that agents and the archivist propose. */
export const KNOWLEDGE_FOLDER = "knowledge_base";
export const INBOX_FOLDER = `${KNOWLEDGE_FOLDER}/inbox`;
export const RETIRED_FOLDER = `${INBOX_FOLDER}/retired`;
/** Each is named for the layer of the files in it. */
export const LAYER_FOLDERS = ["raw", "digest", "insights"] as const satisfies Layer[];
/** Holds a folder for each research session, which may have the layers' folders again. */
export const SESSIONS_FOLDER = "sessions";
export const IGNORE_FILE = ".gitignore";
export const META_FOLDER = ".meta";
export const FORMAT_FILE = `${META_FOLDER}/format.json`;
export const OWN_PROFILES_FOLDER = `${META_FOLDER}/profiles`;
export const BOOKKEEPING_FOLDER = `${META_FOLDER}/local`;

/** Those that the archivist writes to. */
export const GENERATED_FOLDERS = ["digest", "insights", INBOX_FOLDER] as const;
/** Those that stay out of git. A linked worktree uses the main checkout's. */
export const LOCAL_FOLDERS = ["raw", ...GENERATED_FOLDERS, BOOKKEEPING_FOLDER] as const;
export type LocalFolder = (typeof LOCAL_FOLDERS)[number];

/** Where the archivist puts its documents. */
export const PLACES = {
  inbox: `${INBOX_FOLDER}/`,
  contradictions: "insights/contradictions.md",
  timeline: "digest/timeline.md",
  session_digest: "digest/by_session/",
  agent_digest: "digest/by_agent/",
  topic_digest: "digest/by_topic/",
  consensus: "digest/cross_agent/consensus_points.md",
};

export function placeOfInsight(kind: InsightKind): string {
  return `insights/${INSIGHTS[kind].name}.md`;
}

/** The index, within the workspace, and the vectors within that. */
export const STORAGE_FOLDER = ".storage/memory";
export const VECTORS_FOLDER = "vectors";

/** How the name of a day's note starts. */
export const DAILY_NAME = /^\d{4}[-_.]?\d{2}[-_.]?\d{2}/;
const OWN_NAMES = [META_FOLDER, KNOWLEDGE_FOLDER, MAIN_NOTES];
const MARK = new RegExp(String.raw`^(${OWN_NAMES.map(escapeRegExp).join("|")})$|${DAILY_NAME.source}.*\.(md|markdown)$`, "i");
export const MARKDOWN_ENDINGS = ["md", "markdown", "mdx", "mdc"];
const MARKDOWN = new RegExp(`\\.(${MARKDOWN_ENDINGS.join("|")})$`, "i");
const ATTACHMENT = /\.(txt|log|ya?ml|jsonl?|csv|png|jpe?g|gif|svg|webp|pdf)$/i;
const MOST_LISTED = 1000;

export function isNoteFile(path: string): boolean {
  return MARKDOWN.test(path) || (isYaml(path) && isUnder(KNOWLEDGE_FOLDER, path));
}

export function isYaml(path: string): boolean {
  return /\.ya?ml$/i.test(path);
}

/** An agent's log of its tool calls, among the records. */
export function isToolLog(path: string): boolean {
  return /\.jsonl$/i.test(path);
}

/** Whether a folder of this name, in lower case, is anywhere above the file. */
export function isUnder(folder: string, path: string): boolean {
  return `/${path.toLowerCase()}`.includes(`/${folder}/`);
}

/** Anywhere under the records or their digests, which grow with every session. */
export function isAmongRecords(path: string): boolean {
  return isUnder("raw", path) || isUnder("digest", path);
}

/** Whether a name within the memory folder starts with one that only we give, so that the file is ours though git tracks it. */
export function hasOwnName(name: string): boolean {
  return OWN_NAMES.includes(name.split("/")[0]);
}

/** Whether a file or folder of this name shows that the folder around it is a memory. */
export function isMark(name: string): boolean {
  return MARK.test(name);
}

/** Anything else in the folder may be source code, which is not ours. */
export function isNoteOrAttachment(path: string): boolean {
  return isNoteFile(path) || ATTACHMENT.test(path);
}

/** In some repositories `memory/` is source code, so a folder is only indexed unasked when it shows that it is a memory. */
export function holdsMemory(folder: string): boolean {
  return listFolder(folder).some(({ name }) => isMark(name));
}

/** Whether a person has saved or shared a note in this memory folder. */
export function holdsOwnNote(folder: string): boolean {
  return childrenOf(join(folder, KNOWLEDGE_FOLDER)).some(({ name }) => name !== basename(INBOX_FOLDER));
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
  const theirs = tracked.filter((name) => !hasOwnName(name) && !/(^|\/)\./.test(name));
  const [code, inRaw] = [theirs.filter(isCode), theirs.filter((name) => localFolderOf(name) === "raw")];
  // Agents' records are dated, and may be committed with whatever they refer to.
  const hidesTheirs = (inRaw.length > 0 || code.some(localFolderOf)) && !inRaw.some(hasMark);
  return hidesTheirs || hasStrayCode(folder) || code.length > Math.max(2, theirs.length - code.length);
}

/** A name is a file's path within the memory folder, with `/`. */
export function localFolderOf(name: string): LocalFolder | undefined {
  return LOCAL_FOLDERS.find((folder) => name[folder.length] === "/" && name.startsWith(folder));
}

export function isBookkeeping(name: string): boolean {
  return localFolderOf(name) === BOOKKEEPING_FOLDER;
}

function wasStarted(folder: string): boolean {
  return [FORMAT_FILE, BOOKKEEPING_FOLDER].some((name) => existsSync(join(folder, name)));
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
  return LAYER_FOLDERS.some((name) => childrenOf(join(folder, name)).some((child) => child.isFile() && isCode(child.name)));
}

function hasMark(name: string): boolean {
  return name.split("/").some(isMark);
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
