import { constants, open } from "node:fs/promises";
import { join } from "node:path";
import { HOSTS } from "../../../agents/hosts/all";
import { hostFiles } from "../../../agents/setup/setup";
import { startsAsBackup } from "../../../api/backups";
import type { FileEvent } from "../../../api/events";
import { WORKSPACE_SETTINGS, WRITTEN_KEYS } from "../../../api/settings";
import { withoutProcessMark } from "../../../platform/process-mark";
import { fullNameOf, valuesIn } from "../../../workspace/settings-json";

const OUR_SETTINGS = WRITTEN_KEYS.map(fullNameOf);

/** Whether a change is one that Memory makes. It goes by what changed, so it matters not which process wrote, and a person's edit of the same file is kept. */
export async function isOwnWrite(folder: string, { type, path, before, after }: FileEvent, oldText?: string): Promise<boolean> {
  if (withoutProcessMark(path.slice(path.lastIndexOf("/") + 1)) === "") return true;
  const [old, fresh] = [type === "write_file" ? "" : (before ?? oldText), type === "delete_file" ? "" : after];
  if (old === undefined || fresh === undefined) return type !== "delete_file" && isBackup(join(folder, path));
  if (path === WORKSPACE_SETTINGS) return otherSettings(old) === otherSettings(fresh) && OUR_SETTINGS.some((key) => fresh.includes(key));
  return HOSTS.some((host) => {
    const edit = new Map(Object.entries(hostFiles(host))).get(path);
    try {
      if (!edit || [old, fresh].every((text) => edit.remove(text) === text)) return false;
      return (["remove", "add"] as const).some((how) => bare(edit[how](old)) === bare(edit[how](fresh)));
    } catch {
      // We write no broken file.
      return false;
    }
  });
}

function otherSettings(text: string): string {
  return JSON.stringify([...valuesIn(text)].filter(([key]) => !OUR_SETTINGS.includes(key)));
}

function bare(text: string): string {
  return text.replace(/\s/g, "");
}

async function isBackup(file: string): Promise<boolean> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => undefined);
  const start = await handle?.read(Buffer.alloc(64), 0, 64, 0).catch(() => undefined);
  await handle?.close();
  return startsAsBackup(start?.buffer.toString("latin1") ?? "");
}
