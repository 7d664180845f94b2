import { chmodSync, chownSync, linkSync, lstatSync, realpathSync, renameSync, statSync, writeFileSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "./errors";
import { OWNER_FILE } from "./owner-only";
import { discard, markedName } from "./process-mark";
import { sleepSync } from "./waiting";

/** For a new file that is meant for git or for other programs. The umask narrows it. */
export const USUAL_MODE = 0o666;

interface WriteOptions {
  durable?: boolean;
  /** Set on an existing file too. */
  mode?: number;
  /** For a new file, which otherwise only its owner can read. */
  newMode?: number;
}

/**
 * A reader, or the next process after a kill, sees the old content or the new. A link is followed, and permissions are kept unless `mode` is given.
 * The draft's name is marked so that one left by a kill can be cleared, and is never mistaken for a person's `notes.md.1`.
 */
export function writeWhole(
  file: string,
  content: string | Buffer,
  { durable = true, mode, newMode = OWNER_FILE.mode }: WriteOptions = {},
): void {
  const old = statSync(file, { throwIfNoEntry: false });
  const real = old ? realpathSync.native(file) : file;
  const draft = draftBeside(real);
  try {
    writeFileSync(draft, content, { flag: "wx", mode: mode ?? old?.mode ?? newMode, flush: durable });
    if (old) keepPermissions(draft, { ...old, mode: mode ?? old.mode });
    renameOver(draft, real);
  } catch (error) {
    discard(draft);
    throw error;
  }
}

/** Says false, and changes nothing, when the file is there already. */
export function createWhole(file: string, content: string | Buffer, mode = USUAL_MODE): boolean {
  if (lstatSync(file, { throwIfNoEntry: false })) return false;
  const draft = draftBeside(file);
  try {
    writeFileSync(draft, content, { flag: "wx", mode, flush: true });
    try {
      linkSync(draft, file);
    } catch {
      // Not every file system has hard links.
      writeFileSync(file, content, { flag: "wx", mode, flush: true });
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

const LONGEST_RENAME_WAIT_MS = 512;

/** Windows refuses to replace a file while a reader or a virus scanner has it open, which is seldom for long. */
export function renameOver(draft: string, file: string): void {
  for (let waitMs = 2; ; waitMs *= 2) {
    try {
      return renameSync(draft, file);
    } catch (error) {
      const isHeld = process.platform === "win32" && /^(EPERM|EACCES|EBUSY)$/.test(systemCode(error) ?? "");
      if (!isHeld || waitMs > LONGEST_RENAME_WAIT_MS) throw error;
      sleepSync(waitMs);
    }
  }
}
