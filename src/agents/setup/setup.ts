import { constants, existsSync, readdirSync } from "node:fs";
import { access, mkdir, readdir, realpath, rm, rmdir } from "node:fs/promises";
import { dirname, isAbsolute, join, sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { StoragePlace } from "../../api/memory";
import { causeOf, MemoryError } from "../../platform/errors";
import { listInWords } from "../../platform/strings";
import { launcherDir, userConfigDir } from "../../platform/user-paths";
import { USUAL_MODE, writeWhole } from "../../platform/whole-file";
import { ignoredByGit, trackedFiles } from "../../workspace/git";
import { repositoryRoot } from "../../workspace/worktree";
import { HOSTS } from "../hosts/all";
import { isGate, usualMomentOf, type AgentHost } from "../hosts/host";
import { isForUser } from "../hosts/user-level";
import { bothEdits, BrokenConfig, readConfig, realFile, wholeModule, type ConfigEdit } from "./config-file";
import { hooksInJson, serverInJson } from "./json-edits";
import { launcherFile, writeLauncher, type Installation } from "./launcher";
import { readReceipt, restored, wayBack, writeReceipt, type SetupReceipt } from "./receipt";
import { guarded, hookLine, USER_FLAG } from "../hook/command-line";
import { serverInToml } from "./toml-edit";

export interface ConfigChange {
  /** As the host knows it, relative to the workspace, or absolute for a person's own file. */
  path: string;
  /** Absolute, with links followed. */
  file: string;
  /** Absent where there is no file. */
  before?: string;
  after?: string;
  receipt: SetupReceipt;
}

export interface SetupPlan {
  workspace: string;
  host: AgentHost;
  remove: boolean;
  /** Connecting an agent in one project starts its memory and agrees to recording there. Connecting it for all does neither. */
  startsRecording: boolean;
  changes: ConfigChange[];
  /** Files that will hold this machine's paths, and that git does not ignore. */
  committable: string[];
}

/** Writes nothing. One broken file stops the whole plan. */
export async function planSetup(folder: string, host: AgentHost, remove: boolean): Promise<SetupPlan> {
  if (!existsSync(folder)) throw new MemoryError("not_found", `${folder} is not a folder.`);
  const startsRecording = !remove && !isForUser(host);
  const plan: SetupPlan = { workspace: await realpath(folder), host, remove, startsRecording, changes: [], committable: [] };
  for (const [path, edit] of Object.entries(hostFiles(host))) {
    if (!remove && isUnused(plan.workspace, host, path)) continue;
    try {
      const file = await realFile(plan.workspace, path);
      const before = await readConfig(file);
      const change = (remove ? removal : addition)(file, before, keepingMark(edit));
      if (remove && (await isStillNeeded(plan.workspace, host, path, change))) continue;
      if (change.after !== before) plan.changes.push({ path, file, before, ...change });
      if (!remove && couldBeCommitted(file)) plan.committable.push(path);
    } catch (error) {
      const line = error instanceof BrokenConfig && error.line ? `, line ${error.line}` : "";
      throw new MemoryError("storage", `${path}${line}: ${causeOf(error)}. Nothing was changed.`, { cause: error });
    }
  }
  return plan;
}

/** Our part of each of a host's files, by its path in the workspace. */
export function hostFiles(
  { name, hooksFile, serverFiles }: AgentHost,
  launcher = launcherFile(),
  platform = process.platform,
): Record<string, ConfigEdit> {
  const line = hookLine(launcher, name, platform) + (isForUser({ hooksFile }) ? USER_FLAG : "");
  const commandAt = (event: string, isGuarded = false): string =>
    isGuarded || isGate(usualMomentOf(event)) ? guarded(line, platform) : line;
  const edits = {
    [hooksFile.path]:
      "script" in hooksFile
        ? wholeModule(hooksFile.script(guarded(line, platform), launcher))
        : hooksInJson(hooksFile.entries(commandAt, platform === "win32"), hooksFile.version),
  };
  for (const file of serverFiles) {
    const server = { command: launcher, args: file.isEditor ? ["mcp", "--workspace", "${workspaceFolder}"] : ["mcp"] };
    const edit = "key" in file ? serverInJson(file.key, server) : serverInToml(server, file.tomlDefaults);
    edits[file.path] = file.path in edits ? bothEdits(edits[file.path], edit) : edit;
  }
  return edits;
}

/** Of a file and its fallback, only the one that the host now reads is written. */
function isUnused(workspace: string, { serverFiles }: AgentHost, path: string): boolean {
  return serverFiles.some(
    (file) => file.fallbackFor && path === (existsSync(join(workspace, file.fallbackFor)) ? file.path : file.fallbackFor),
  );
}

/** Ignore rules do not apply to a file that git tracks. Where git cannot be asked, a warning is the safer answer. */
function couldBeCommitted(file: string): boolean {
  return repositoryRoot(dirname(file)) !== undefined && (!ignoredByGit([file]).get(file) || trackedFiles(file).length > 0);
}

type EditedFile = Pick<ConfigChange, "after" | "receipt">;

function addition(file: string, before: string | undefined, edit: ConfigEdit): EditedFile {
  const after = edit.add(before ?? "");
  if (before === undefined) return { after, receipt: { emptyFolder: emptyFolderAbove(file) } };
  const [theirs, left] = [edit.remove(before), edit.remove(after)];
  if (theirs === before) return { after, receipt: wayBack(left, before) };
  const receipt = readReceipt(file);
  // An update may fill a list that was there, empty, and that removing our part then takes away.
  return { after, receipt: left === theirs ? receipt : wayBack(left, restored(theirs, receipt) ?? theirs) };
}

function removal(file: string, before: string | undefined, edit: ConfigEdit): EditedFile {
  const [stripped, receipt] = [edit.remove(before ?? ""), readReceipt(file)];
  if (stripped === (before ?? "")) return { after: before, receipt };
  return { after: restored(stripped, receipt) ?? (stripped || undefined), receipt };
}

/** Whether another host that reads this file would lose the server. */
async function isStillNeeded(workspace: string, leaving: AgentHost, shared: string, { after }: EditedFile): Promise<boolean> {
  for (const host of HOSTS.filter((each) => each !== leaving && each.serverFiles.some(({ path }) => path === shared))) {
    const holdsOurs = (path: string): Promise<boolean> =>
      realFile(workspace, path)
        .then(readConfig)
        .then((text = "") => keepingMark(hostFiles(host)[path]).remove(text) !== text)
        // The other host's broken file is no reason to fail.
        .catch(() => false);
    const fallback = host.serverFiles.find(({ fallbackFor }) => fallbackFor === shared);
    const hasOwnFile = fallback && after === undefined && (await holdsOurs(fallback.path));
    if (!hasOwnFile && (await holdsOurs(host.hooksFile.path))) return true;
  }
  return false;
}

function emptyFolderAbove(file: string): string | undefined {
  const folder = dirname(file);
  if (!existsSync(folder)) return emptyFolderAbove(folder);
  return readdirSync(folder).length === 0 ? folder : undefined;
}

function keepingMark(edit: ConfigEdit): ConfigEdit {
  const change = (how: keyof ConfigEdit, text: string): string => {
    const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
    return mark + edit[how](text.slice(mark.length));
  };
  return { add: (text) => change("add", text), remove: (text) => change("remove", text) };
}

/** Changes all of the files, or none. */
export async function applySetup({ workspace, remove, changes }: SetupPlan, installation: Installation): Promise<void> {
  for (const { path, file, before } of changes)
    if ((await realFile(workspace, path)) !== file || (await readConfig(file)) !== before)
      throw new MemoryError("storage", `${path} was edited after the change was worked out. Nothing was changed, so try again.`);
  if (!remove)
    await writeLauncher(installation).catch((error: unknown) => {
      throw new MemoryError("storage", `Cannot write the launcher in your configuration folder: ${causeOf(error)}.`, { cause: error });
    });
  for (const [at, change] of changes.entries()) {
    try {
      if (!remove) writeReceipt(change.file, change.receipt);
      await put(workspace, change, change.after);
    } catch (error) {
      for (const done of changes.slice(0, at).reverse()) await put(workspace, done, done.before);
      throw new MemoryError("storage", `Cannot write ${change.path}: ${causeOf(error)}. Nothing was changed.`, { cause: error });
    }
  }
  if (remove) for (const { file } of changes) writeReceipt(file, {});
}

async function put(workspace: string, { path, file, receipt }: ConfigChange, text: string | undefined): Promise<void> {
  // Replacing a file would get round its being read-only.
  if (existsSync(file)) await access(file, constants.W_OK);
  if (text !== undefined) {
    await mkdir(dirname(file), { recursive: true });
    // A host may go on to keep its sign-in in a person's own file.
    return writeWhole(file, text, isAbsolute(path) ? {} : { newMode: USUAL_MODE });
  }
  await rm(file);
  for (let folder = dirname(file); folder !== workspace && folder !== receipt.emptyFolder; folder = dirname(folder)) {
    if ((await readdir(folder)).length > 0) return;
    await rmdir(folder);
  }
}

export function configDiffOf({ path, before, after }: ConfigChange): string {
  const named = (side: string, text?: string): string => (text === undefined ? "/dev/null" : isAbsolute(path) ? path : `${side}/${path}`);
  // The lines around ours in a person's own file may hold their keys.
  const context = isAbsolute(path) ? 0 : 2;
  return createTwoFilesPatch(named("a", before), named("b", after), before ?? "", after ?? "", undefined, undefined, {
    context,
    headerOptions: FILE_HEADERS_ONLY,
  });
}

/** What connecting makes besides the agent's own files. */
export async function otherCreations(
  { startsRecording }: SetupPlan,
  places: () => Promise<StoragePlace[]>,
): Promise<Pick<StoragePlace, "path" | "holds">[]> {
  const own = {
    path: userConfigDir() + sep,
    holds: "the launcher, your agreement and the way to undo this",
    exists: existsSync(launcherDir()),
  };
  return [...(startsRecording ? await places() : []), own].filter(({ exists }) => !exists).map(({ path, holds }) => ({ path, holds }));
}

export function commitWarning(paths: string[]): string {
  if (paths.length === 0) return "";
  const [holds, it] = paths.length === 1 ? ["holds", "it"] : ["hold", "them"];
  return `${listInWords(paths)} ${holds} a path on this machine, and could be committed. Leave the change out of your commits. If git does not track ${it} yet, list ${it} in .git/info/exclude.`;
}
