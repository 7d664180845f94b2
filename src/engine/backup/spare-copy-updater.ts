import { existsSync } from "node:fs";
import { join } from "node:path";
import { causeOf, MemoryError, type Warning } from "../../platform/errors";
import { listFolder } from "../../platform/list-folder";
import { clearIfAbandoned } from "../../platform/process-mark";
import { count } from "../../platform/strings";
import type { Storage } from "../index/storage";
import { assertKnownFormat, makeLocalFolder, upgradeFolders } from "../store/folders";
import type { Layout } from "../store/layout";
import type { IndexSync } from "../sync/index-sync";
import { SpareCopy } from "./spare-copy";

/** Records are linked as they are written, so this wait risks only the rest. */
const UPDATE_AFTER_MS = 2000;

/** Decides when the spare copy is brought up to date, and reports on it. */
export class SpareCopyUpdater {
  private isDue = false;
  private timer?: NodeJS.Timeout;
  /** Why the last update failed. */
  fault?: Warning;

  constructor(
    private readonly services: { layout: Layout; storage: Storage; indexSync: IndexSync },
    private readonly background: boolean,
  ) {}

  /** `wrote` says that we saved something, which makes this a memory that we keep. */
  touch({ wrote }: { wrote: boolean }): void {
    this.isDue ||= wrote || existsSync(this.services.layout.bookkeepingDir);
    if (this.background && this.isDue) this.timer ??= setTimeout(() => this.flush(), UPDATE_AFTER_MS).unref();
  }

  update(): void {
    this.touch({ wrote: false });
    this.flush();
  }

  flush(): void {
    clearTimeout(this.timer);
    const isDue = this.isDue && this.services.layout.isStarted;
    [this.timer, this.isDue] = [undefined, false];
    if (!isDue) return;
    try {
      assertKnownFormat(this.services.layout);
      clearLeftovers(this.services.layout, { inStorage: !this.services.storage.laterFormat() });
      upgradeFolders(this.services.layout);
      const copies = SpareCopy.of(this.services.layout);
      if (copies.length > 0) makeLocalFolder(this.services.layout);
      for (const copy of copies) copy.update();
      this.fault = undefined;
    } catch (error) {
      this.fault = {
        path: this.services.layout.folder,
        message: `The spare copy in the git folder cannot be kept: ${causeOf(error).replace(/\.$/, "")}.`,
      };
    }
  }

  status(): { vanished?: number; warnings: Warning[] } {
    const vanished = this.vanished();
    return vanished > 0 ? { vanished, warnings: [this.warningOf(vanished)] } : { warnings: this.fault ? [this.fault] : [] };
  }

  vanishedWarnings(): Warning[] {
    const vanished = this.vanished();
    return vanished > 0 ? [this.warningOf(vanished)] : [];
  }

  /** For work that would leave out the files that wait to be restored. */
  assertNoneVanished(then: string): void {
    if (this.vanished() > 0)
      throw new MemoryError(
        "usage",
        `Files that vanished are still in the spare copy. Run \`memory restore\` or \`memory restore --discard\`, then ${then}.`,
      );
  }

  private vanished(): number {
    try {
      return SpareCopy.of(this.services.layout).flatMap((copy) => copy.vanished()).length;
    } catch {
      return 0;
    }
  }

  private warningOf(vanished: number): Warning {
    const message = `${count(vanished, "file")} vanished, as after \`git clean\`. A copy was kept: \`memory restore\` brings it back, and \`memory restore --discard\` gives it up.`;
    return { path: this.services.layout.folder, kind: "vanished", message };
  }
}

/** Removes the drafts and lock tickets of processes that were killed. It follows no link. */
function clearLeftovers(layout: Layout, { inStorage }: { inStorage: boolean }): void {
  const folders = new Set([layout.memoryDir, layout.localMemoryDir, ...(inStorage ? [layout.storageDir] : [])]);
  for (const folder of folders) if (layout.contains(folder)) clearIn(folder);
}

function clearIn(folder: string): void {
  for (const child of listFolder(folder)) {
    if (child.isDirectory()) clearIn(join(folder, child.name));
    else if (child.isFile() && child.name.startsWith(".")) clearIfAbandoned(join(folder, child.name));
  }
}
