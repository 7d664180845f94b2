import type { Backups } from "../core/backup-api";
import { MemoryError } from "../core/errors";
import type { Parts } from "../parts";
import type { Keeper } from "./keeper";

/** Makes and restores backups. The code loads on demand. */
export function createBackups({ layout, upkeep }: Pick<Parts, "layout" | "upkeep">, keeper: Keeper): Backups {
  return {
    async backup(file) {
      await keeper.assertNoneVanished("back up");
      return { file, ...(await import("./archive")).writeArchive(file, layout) };
    },
    async restore({ file, discard }) {
      if (file !== undefined && discard)
        throw new MemoryError("usage", "Give a backup to restore, or discard what vanished, but not both.");
      const copy = file === undefined ? (await import("./spare-copy")).SpareCopy.of(layout) : undefined;
      const files = file === undefined ? (copy?.vanished() ?? []) : (await import("./archive")).readArchive(file);
      const result =
        discard || files.length === 0
          ? { restored: [], beside: [] }
          : await (await import("./put-back")).putBack(files, copy?.layout ?? layout);
      // The new copy is whole before the old one goes.
      if (!discard) copy?.update();
      copy?.discard();
      return result;
    },
    vanishedWarnings: () => keeper.vanishedWarnings(),
    dockerCaution: async () => (upkeep.started ? (await import("./docker")).dockerCaution(layout) : undefined),
  };
}
