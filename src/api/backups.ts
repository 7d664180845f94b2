import type { Warning } from "../platform/errors";

export const DELETED_NOTE_DAYS = 30;

/** A backup is a zip of `memory/…` or of `personal/…`, led by this list of its files. Neither is ever taken for the other. */
export const BACKUP_CONTENTS = { memory: "workspace-memory.json", personal: "workspace-memory-personal.json" };

/** From a file's first bytes, read as Latin-1. A zip begins with the name of its first member. */
export function startsAsBackup(start: string): boolean {
  const member = /^PK[^]{28}([^]*)/.exec(start)?.[1];
  return Object.values(BACKUP_CONTENTS).some((name) => member?.startsWith(name));
}

export interface Backups {
  /** Writes the notes and the local files to one zip file, given by its absolute path. The index is left out. Refused while files wait to be restored. Personal notes are in none but a `personal` one, which holds nothing else. */
  backup(file: string, options?: { personal?: boolean }): Promise<{ file: string; files: number; bytes: number }>;
  /**
   * From a backup or, with no `file`, what `Status.vanished` counts. `deleted` chooses deleted notes instead: those paths, or all if it is empty.
   * `discard` gives the files up.
   */
  restore(request: { file?: string; discard?: boolean; deleted?: string[]; personal?: boolean }): Promise<Restored>;
  /** Those that the spare copy still holds, with the time at which each was missed. */
  deletedNotes(): Promise<{ path: string; time: string }[]>;
  /** Moves the memory out of a folder of the project's own, if it is in one. Open it again afterwards. */
  repair(): Promise<Moved | undefined>;
  /** Says that files wait to be restored, if any do. Unlike `status`, it does not read the index. */
  vanishedWarnings(): Promise<Warning[]>;
  /** A warning that a Dockerfile would copy the local files. It is given once. */
  dockerCaution(): Promise<string | undefined>;
}

export interface Restored {
  /** The paths that were written or added to. */
  restored: string[];
  /** The paths of files that were saved next to a different one of the same name. */
  beside: string[];
}

export interface Moved {
  from: string;
  to: string;
  files: number;
}
