import { chmodSync, chownSync, linkSync, lstatSync, realpathSync, statSync, writeFileSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../core/errors";
import { discard, markedName } from "./process-mark";
import { renameOver } from "./rename-over";

/**
 * A reader, or the next process after a kill, sees the old content or the new. A link is followed, and permissions are kept unless `mode` is given.
 * The draft's name is marked so that one left by a kill can be cleared, and is never mistaken for a person's `notes.md.1`.
 */
export function writeWhole(
  file: string,
  content: string | Buffer,
  { durable = true, mode }: { durable?: boolean; mode?: number } = {},
): void {
  const old = statSync(file, { throwIfNoEntry: false });
  const real = old ? realpathSync.native(file) : file;
  const draft = draftBeside(real);
  try {
    writeFileSync(draft, content, { flag: "wx", mode: mode ?? old?.mode, flush: durable });
    if (old) keepPermissions(draft, { ...old, mode: mode ?? old.mode });
    renameOver(draft, real);
  } catch (error) {
    discard(draft);
    throw error;
  }
}

/** Says false, and changes nothing, when the file is there already. */
export function createWhole(file: string, content: string | Buffer): boolean {
  if (lstatSync(file, { throwIfNoEntry: false })) return false;
  const draft = draftBeside(file);
  try {
    writeFileSync(draft, content, { flag: "wx", flush: true });
    try {
      linkSync(draft, file);
    } catch {
      // Not every file system has hard links.
      writeFileSync(file, content, { flag: "wx", flush: true });
    }
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  } finally {
    discard(draft);
  }
}

export function draftBeside(file: string): string {
  return join(dirname(file), markedName("", "new"));
}

function keepPermissions(file: string, { mode, uid, gid }: Pick<Stats, "mode" | "uid" | "gid">): void {
  try {
    chmodSync(file, mode);
    chownSync(file, uid, gid);
  } catch {
    // Not every user may, and not every file system can.
  }
}
