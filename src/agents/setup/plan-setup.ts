import { existsSync, readdirSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname } from "node:path";
import { causeOf, MemoryError } from "../../engine/core/errors";
import type { Host } from "../hosts";
import { BrokenConfig } from "./broken-config";
import type { ConfigEdit } from "./config-edit";
import { readConfig, realFile } from "./config-file";
import { couldBeCommitted } from "./git-visibility";
import { hostFiles } from "./host-files";
import { launcherFile } from "./launcher";
import { readReceipt, restored, wayBack, type Receipt } from "./receipt";

export interface FileChange {
  /** As the host knows it, relative to the workspace. */
  path: string;
  /** Absolute, with links followed. */
  file: string;
  /** Absent where there is no file. */
  before?: string;
  after?: string;
  receipt: Receipt;
}

export interface SetupPlan {
  workspace: string;
  host: Host;
  remove: boolean;
  changes: FileChange[];
  /** Files that will hold this machine's paths, and that git does not ignore. */
  committable: string[];
}

/** Writes nothing. One broken file stops the whole plan. */
export async function planSetup(folder: string, host: Host, remove: boolean): Promise<SetupPlan> {
  if (!existsSync(folder)) throw new MemoryError("not_found", `${folder} is not a folder.`);
  const plan: SetupPlan = { workspace: await realpath(folder), host, remove, changes: [], committable: [] };
  for (const [path, edit] of Object.entries(hostFiles(host, launcherFile(), process.platform))) {
    try {
      const file = await realFile(plan.workspace, path);
      const before = await readConfig(file);
      const change = await (remove ? removal : addition)(file, before, keepingMark(edit));
      if (change.after !== before) plan.changes.push({ path, file, before, ...change });
      if (!remove && (await couldBeCommitted(file))) plan.committable.push(path);
    } catch (error) {
      const line = error instanceof BrokenConfig && error.line ? `, line ${error.line}` : "";
      throw new MemoryError("storage", `${path}${line}: ${causeOf(error)}. Nothing was changed.`, { cause: error });
    }
  }
  return plan;
}

type Outcome = Pick<FileChange, "after" | "receipt">;

async function addition(file: string, before: string | undefined, edit: ConfigEdit): Promise<Outcome> {
  const after = edit.add(before ?? "");
  if (before === undefined) return { after, receipt: { emptyFolder: emptyFolderAbove(file) } };
  const isUpdate = edit.remove(before) !== before;
  return { after, receipt: isUpdate ? await readReceipt(file) : wayBack(edit.remove(after), before) };
}

async function removal(file: string, before: string | undefined, edit: ConfigEdit): Promise<Outcome> {
  const [stripped, receipt] = [edit.remove(before ?? ""), await readReceipt(file)];
  if (stripped === (before ?? "")) return { after: before, receipt };
  return { after: restored(stripped, receipt) ?? (stripped || undefined), receipt };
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
