import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { DELETED_NOTE_DAYS } from "../../api/backups";
import { DAY_MS } from "../../platform/local-time";
import { OWNER_FOLDER } from "../../platform/owner-only";
import { renameOver } from "../../platform/whole-file";
import { heldByGit } from "../../workspace/git";
import { META_FOLDER } from "../../workspace/memory-folder";
import { repositoryRoot } from "../../workspace/worktree";
import type { Layout } from "../store/layout";
import { fileNamed, filesUnder, isWorthKeeping } from "../store/memory-files";
import { DELETED, type SpareFolder } from "../store/spare-folder";
import type { BackupFile } from "./archive";

/** An empty folder, which git never lists and never stumbles on. `git clean -d` removes it, and a person who deletes a note does not. */
const CLEAN_WITNESS = `${META_FOLDER}/untracked`;

export interface DeletedNote extends BackupFile {
  deletedAt: number;
  /** Its place in the spare copy. */
  file: string;
}

/** Notes that have gone from the memory folder, kept in the spare copy for a time. */
export class DeletedNotes {
  private readonly dir: string;

  constructor(
    private readonly layout: Layout,
    private readonly place: SpareFolder,
  ) {
    this.dir = join(place.dir, DELETED);
  }

  /** Whether untracked files may have been cleaned away since `watchForClean`. */
  mayHaveBeenCleaned(): boolean {
    return !existsSync(join(this.layout.memoryDir, CLEAN_WITNESS));
  }

  watchForClean(): void {
    const witness = join(this.layout.memoryDir, CLEAN_WITNESS);
    this.layout.assertContains(witness);
    mkdirSync(witness, { recursive: true });
  }

  /** Takes notes out of a copy. What a clean took, and git does not hold, becomes a copy that waits to be restored. */
  takeFrom(copy: string, names: string[]): void {
    const [from, now, waiting] = [join(this.place.dir, copy), String(Date.now()), this.place.copyForCleanedNotes()];
    const files = names.map((name) => join(from, name));
    const held = this.mayHaveBeenCleaned() ? heldByGit(repositoryRoot(this.layout.workspace)!, files) : undefined;
    names.forEach((name, at) => {
      const to = held?.has(files[at]) === false ? join(this.place.dir, waiting, name) : join(this.dir, now, name);
      for (const file of [files[at], to]) this.place.assertOwn(dirname(file));
      mkdirSync(dirname(to), OWNER_FOLDER);
      // Another process may have been quicker.
      if (existsSync(files[at])) renameOver(files[at], to);
    });
  }

  /** Every version that is kept, the oldest first. */
  all(): DeletedNote[] {
    this.place.assertOwn(this.dir);
    return filesUnder(this.dir)
      .sort()
      .flatMap((path) => {
        const [, time, name] = /^(\d+)\/(.+)/s.exec(path) ?? [];
        if (!name || !isWorthKeeping(name)) return [];
        const file = join(this.dir, path);
        return { name, file, deletedAt: Number(time), modified: statSync(file).mtime, read: () => readFileSync(file) };
      });
  }

  /** The last version of each note that has not come back. */
  missing(): DeletedNote[] {
    return [...new Map(this.all().map((note) => [note.name, note])).values()].filter(
      ({ name }) => !existsSync(fileNamed(this.layout, name)),
    );
  }

  remove(notes: DeletedNote[]): void {
    for (const { file } of notes) rmSync(file, { force: true });
    for (const batch of new Set(notes.map(({ deletedAt }) => join(this.dir, String(deletedAt)))))
      if (filesUnder(batch).length === 0) rmSync(batch, { recursive: true, force: true });
  }

  removeExpired(): void {
    this.remove(this.all().filter(({ deletedAt }) => Date.now() - deletedAt > DELETED_NOTE_DAYS * DAY_MS));
  }
}
