import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { restrictToOwner } from "../../platform/owner-only";
import { clearIfAbandoned, withoutProcessMark } from "../../platform/process-mark";
import { BOOKKEEPING_FOLDER, LOCAL_FOLDERS, localFolderOf } from "../../workspace/memory-folder";
import { assertKnownFormat } from "../store/folders";
import { Layout } from "../store/layout";
import { fileNamed, filesUnder, isWorthKeeping, namesInMemory } from "../store/memory-files";
import { keptWith, SpareFolder } from "../store/spare-folder";
import type { BackupFile } from "./archive";
import { DeletedNotes } from "./deleted-notes";

/** Keeps the spare copy equal to the memory, and knows what is only there. */
export class SpareCopy {
  readonly deleted: DeletedNotes;

  private constructor(
    readonly layout: Layout,
    private readonly place: SpareFolder,
  ) {
    this.deleted = new DeletedNotes(layout, place);
  }

  /** The main checkout's, and then those of these linked worktrees. Each is in its own git folder. */
  static of(own: Layout, checkouts = [own.workspace]): SpareCopy[] {
    const { localRoot, folder, workspace } = own;
    return [...new Set([localRoot, ...checkouts])].flatMap((checkout) => {
      const layout = checkout === workspace ? own : new Layout(checkout, folder);
      const place = SpareFolder.of(layout, { notesOnly: checkout !== localRoot });
      return place ? new SpareCopy(layout, place) : [];
    });
  }

  update(): void {
    const { layout, place } = this;
    assertKnownFormat(layout);
    place.assertOwn(place.dir);
    restrictToOwner(place.parent);
    place.dateFolders();
    const copies = this.currentCopies();
    const names = namesInMemory(layout, place);
    for (const copy of copies.values()) place.assertOwn(join(place.dir, copy));
    const kept = new Map(Array.from(copies.values(), (copy) => [copy, new Set(filesUnder(join(place.dir, copy)))]));
    for (const name of names) {
      const local = localFolderOf(name);
      const copy = copies.get(keptWith(name));
      // What is left in `kept` has no file any more.
      const hasSpare = copy !== undefined && kept.get(copy)?.delete(name);
      if (!(hasSpare && local && place.isStillLinked(name)) && isWorthKeeping(name)) place.keep(name, copy);
    }
    for (const [folder, copy] of copies) {
      const unlisted = [...(kept.get(copy) ?? [])];
      // A draft may be another process's work in hand.
      for (const name of unlisted) clearIfAbandoned(join(place.dir, copy, name));
      const extra = unlisted.filter((name) => withoutProcessMark(name) === undefined && !existsSync(fileNamed(layout, name)));
      // A clean that is under way may have taken the files, and not yet the mark.
      if (extra.length === 0 || place.copyFor(`${folder}/`) !== copy) continue;
      for (const name of extra.filter(localFolderOf)) place.drop(name, copy);
      this.deleted.takeFrom(
        copy,
        extra.filter((name) => !localFolderOf(name)),
      );
    }
    if (copies.has(BOOKKEEPING_FOLDER) && existsSync(layout.memoryDir)) this.deleted.watchForClean();
    this.deleted.removeExpired();
    for (const copy of this.place.oldCopies())
      if (this.missingIn(copy).length === 0) rmSync(join(place.dir, copy), { recursive: true, force: true });
  }

  /** What was wiped and is not back, oldest first. */
  vanished(): BackupFile[] {
    if (this.deleted.mayHaveBeenCleaned() && this.currentCopies().has(BOOKKEEPING_FOLDER)) this.update();
    return this.place.oldCopies().flatMap((copy) => this.missingIn(copy));
  }

  /** Gives the way to drop the copies that wait now, and none that a later clean adds. */
  discarding(): () => void {
    const copies = this.place.oldCopies();
    return () => copies.forEach((copy) => rmSync(join(this.place.dir, copy), { recursive: true, force: true }));
  }

  private currentCopies(): Map<string, string> {
    return new Map(
      LOCAL_FOLDERS.flatMap((folder) => [this.place.copyFor(`${folder}/`)].flatMap((copy) => (copy ? [[folder, copy] as const] : []))),
    );
  }

  private missingIn(copy: string): BackupFile[] {
    return filesUnder(join(this.place.dir, copy))
      .filter(isWorthKeeping)
      .flatMap((name) => {
        const [spare, file] = [join(this.place.dir, copy, name), fileNamed(this.layout, name)];
        const read = (): Buffer => readFileSync(spare);
        const isThere = this.layout.contains(file) && existsSync(file) && startsWith(readFileSync(file), read());
        return isThere ? [] : { name, read, modified: statSync(spare).mtime };
      });
  }
}

export function startsWith(whole: Buffer, start: Buffer): boolean {
  return whole.subarray(0, start.length).equals(start);
}
