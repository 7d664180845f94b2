import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Backups, Restored } from "../../api/backups";
import type { StoragePlace } from "../../api/memory";
import { MemoryError } from "../../platform/errors";
import { BOOKKEEPING_FOLDER } from "../../workspace/memory-folder";
import type { Layout } from "../store/layout";
import { SpareFolder } from "../store/spare-folder";
import { isMixed } from "../store/tracked";
import type { IndexSync } from "../sync/index-sync";
import { readArchive, writeArchive } from "./archive";
import { dockerCaution } from "./docker";
import { moveMemory } from "./move-memory";
import { putBack } from "./put-back";
import { SpareCopy } from "./spare-copy";
import type { SpareCopyUpdater } from "./spare-copy-updater";

const NOTHING: Restored = { restored: [], beside: [] };

export function createBackups(layout: Layout, indexSync: IndexSync, spareCopy: SpareCopyUpdater): Backups {
  return {
    backup: (file) =>
      Promise.resolve().then(() => {
        spareCopy.assertNoneVanished("back up");
        return { file, ...writeArchive(file, layout) };
      }),
    async restore({ file, discard = false, deleted }) {
      if (file !== undefined && (discard || deleted))
        throw new MemoryError("usage", "Give a backup to restore, or choose from the spare copy, but not both.");
      if (file !== undefined) return putBack(readArchive(file), layout);
      spareCopy.update();
      const copies = SpareCopy.of(layout);
      const names = deleted && deletedNames(deleted, copies, layout);
      const results: Restored[] = [];
      for (const copy of copies) results.push(await (names ? restoreDeleted(copy, names, discard) : restoreVanished(copy, discard)));
      return { restored: results.flatMap(({ restored }) => restored), beside: results.flatMap(({ beside }) => beside) };
    },
    deletedNotes() {
      spareCopy.update();
      const notes = SpareCopy.of(layout).flatMap(({ deleted }) => deleted.missing());
      return Promise.resolve(
        notes.map(({ name, deletedAt }) => ({ path: `${layout.folder}/${name}`, time: new Date(deletedAt).toISOString() })),
      );
    },
    async repair() {
      const isHalfMoved =
        layout.folder !== layout.wantedFolder && existsSync(join(layout.localRoot, layout.wantedFolder, BOOKKEEPING_FOLDER));
      if (!isHalfMoved && !isMixed(layout)) return undefined;
      spareCopy.assertNoneVanished("repair");
      await indexSync.close();
      return moveMemory(layout);
    },
    vanishedWarnings: () => Promise.resolve(spareCopy.vanishedWarnings()),
    dockerCaution: () => Promise.resolve(layout.isStarted ? dockerCaution(layout) : undefined),
  };
}

async function restoreVanished(copy: SpareCopy, discard: boolean): Promise<Restored> {
  const [files, dropOld] = [copy.vanished(), copy.discarding()];
  const result = discard || files.length === 0 ? NOTHING : await putBack(files, copy.layout);
  // The new copy is whole before the old one goes.
  if (!discard) copy.update();
  dropOld();
  return result;
}

function deletedNames(paths: string[], copies: SpareCopy[], layout: Layout): string[] {
  const kept = new Set(copies.flatMap(({ deleted }) => deleted.all()).map(({ name }) => name));
  return paths.map((path) => {
    const name = layout.normalised(path).slice(layout.folder.length + 1);
    if (!kept.has(name)) throw new MemoryError("not_found", `${path} is not among the deleted notes. \`memory restore\` lists them.`);
    return name;
  });
}

/** With no names, all of them. */
async function restoreDeleted(copy: SpareCopy, names: string[], discard: boolean): Promise<Restored> {
  const notes = (discard ? copy.deleted.all() : copy.deleted.missing()).filter(({ name }) => names.length === 0 || names.includes(name));
  if (notes.length === 0) return NOTHING;
  const result = discard ? NOTHING : await putBack(notes, copy.layout);
  copy.update();
  copy.deleted.remove(notes);
  return result;
}

export function storagePlaces(layout: Layout): StoragePlace[] {
  const why = layout.folder === layout.wantedFolder ? "" : ` (${layout.wantedFolder}/ is the project's own)`;
  const places = [
    [layout.localMemoryDir, `records, digests and notes, of which git sees only the notes that you write or share${why}`],
    [layout.storageDir, "the search index, out of git"],
    [SpareFolder.of(layout)?.parent, "a spare copy, against `git clean`"],
  ] as const;
  return places.flatMap(([folder, holds]) => (folder ? { path: `${layout.pathOf(folder)}/`, holds, exists: existsSync(folder) } : []));
}
