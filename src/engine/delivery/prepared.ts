import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PreparedNote } from "../../api/delivery";
import type { Settings } from "../../api/settings";
import { fileStamp, folderStamp } from "../../platform/file-stamp";
import { contentHash } from "../../platform/hashes";
import { readJson } from "../../platform/json-file";
import { listFolder } from "../../platform/list-folder";
import { branchStamp } from "../../workspace/git";
import { INBOX_FOLDER, isAmongRecords, MAIN_NOTES } from "../../workspace/memory-folder";
import { lastCaptured } from "../digest/due";
import { INDEX_FORMAT, Storage } from "../index/storage";
import { maskingRulesOf } from "../redaction/redactor";
import type { Withdrawn } from "../status/withdrawn";
import type { Layout } from "../store/layout";
import { isRetired } from "../store/path-facts";
import { scan } from "../store/scan";

/** All that a hook needs of the notes, so that it opens no index. */
export interface Prepared {
  stamp: string;
  /** The files and folders that `stampOf` passes over, and whose change may change it. */
  outside: string[];
  /** The files that notes were found to be about. One that is gone may have been renamed. */
  tied: string[];
  /** In the playbook's order. */
  notes: PreparedNote[];
  withdrawn: Withdrawn;
  /** The `decisionsStamp` for which that holds. */
  decided: string;
}

/** All that preparing saves. `changed` has the files of each recent commit, and no hook reads it. */
export const PREPARED_FILES = { notes: "playbook.json", subjects: "subjects.bin", explained: "commits.json", changed: "commit-files.json" };
/** Raise it with any change to what is prepared. */
const VERSION = 14;

/** Gives nothing if a note or a decision has changed since, or a note's file has gone. */
export function readPrepared(layout: Layout, settings: Settings): Prepared | undefined {
  const prepared = saved(layout);
  if (!Array.isArray(prepared?.outside) || !prepared.outside.every((path) => typeof path === "string")) return undefined;
  if (prepared.stamp !== stampOf(layout, settings) + stampOfFiles(layout, prepared.outside)) return undefined;
  return prepared.tied.every((path) => existsSync(layout.fileOf(path))) ? prepared : undefined;
}

/** As last prepared. Gives nothing if a decision has been made since. */
export function readWithdrawn(layout: Layout, settings: Settings): Withdrawn | undefined {
  const prepared = saved(layout);
  return prepared?.decided === decisionsStamp(layout, settings) ? prepared.withdrawn : undefined;
}

export function decisionsStamp(layout: Layout, settings: Settings): string {
  return recipeOf(layout, settings) + stampOfFiles(layout, [layout.ledgerFile]);
}

function saved(layout: Layout): Prepared | undefined {
  return new Storage(layout).read([PREPARED_FILES.notes], readJson<Prepared>);
}

export function dropPrepared(storage: Storage): void {
  for (const name of Object.values(PREPARED_FILES)) storage.attempt(name, () => rmSync(storage.file(name), { force: true }));
}

/** Looks at no record, so its cost follows the notes and not the years. No file that comes with a clone can hold the right one. */
export function stampOf(layout: Layout, settings: Settings): string {
  const roots = [...new Set([layout.memoryDir, layout.localDir(INBOX_FOLDER), layout.localDir("insights")])];
  const accepts = (path: string, isFolder: boolean): boolean => !isFolder || !isGrowing(layout, `${path}/`);
  const { files } = scan(
    layout,
    roots.map((root) => ({ root, accepts })),
  );
  // A pin in a digest replaces the file, which shows in its folder.
  const digest = layout.localDir("digest");
  const digests = (layout.contains(digest) ? listFolder(digest) : []).flatMap((each) =>
    each.isDirectory() ? join(digest, each.name) : [],
  );
  const state = JSON.stringify([
    [branchStamp(layout.workspace), settings.include, settings.projectDocs],
    // Worktrees share the records, and any of them may have digested new ones.
    lastCaptured(layout),
    Array.from(files.values(), ({ path, size, ctime }) => [path, size, ctime]),
    stampOfFiles(layout, [layout.ledgerFile, ...layout.rulesFiles, MAIN_NOTES, digest, ...digests]),
  ]);
  return recipeOf(layout, settings) + contentHash(state);
}

/** Whether `stampOf` looks at this file. */
export function isInStamp(layout: Layout, path: string): boolean {
  return layout.isInMemory(path) && !isGrowing(layout, path);
}

function isGrowing(layout: Layout, path: string): boolean {
  return isRetired(path) || isAmongRecords(layout.portable(path));
}

/** All that decides what is made of a text. */
export function recipeOf({ workspace }: Layout, settings: Settings): string {
  return contentHash(JSON.stringify([VERSION, INDEX_FORMAT, maskingRulesOf(settings), folderStamp(workspace)]));
}

export function stampOfFiles(layout: Layout, paths: string[]): string {
  return contentHash(paths.map((path) => fileStamp(layout.fileOf(path))).join());
}
