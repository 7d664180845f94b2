import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Erased, EraseRequest } from "../../api/archive";
import { decodeText, withLineFeeds } from "../../platform/decode-text";
import { causeOf, MemoryError, type Warning } from "../../platform/errors";
import { listFolder } from "../../platform/list-folder";
import { clearIfAbandoned } from "../../platform/process-mark";
import { count } from "../../platform/strings";
import { inAllCheckouts } from "../../workspace/worktree";
import type { Storage } from "../index/storage";
import { assertKnownFormat, makeLocalFolder, upgradeFolders } from "../store/folders";
import type { Layout } from "../store/layout";
import { assertNotMixed } from "../store/tracked";
import type { IndexSync } from "../sync/index-sync";
import { matcherFor } from "../text/escaped-match";
import type { DeletedNote } from "./deleted-notes";
import { SpareCopy } from "./spare-copy";

/** Records are linked as they are written, so this wait risks only the rest. */
const UPDATE_AFTER_MS = 2000;

/** Decides when the spare copy is brought up to date, and reports on it. */
export class SpareCopyUpdater {
  private isDue = false;
  private timer?: NodeJS.Timeout;
  private fault?: Warning;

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
    const isDue = this.isDue && this.services.indexSync.started;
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

  /** Runs an erasure so that it reaches the spare copy too. It cannot reach into files that wait to be restored. */
  async erasing(request: EraseRequest, erase: () => Promise<Erased>): Promise<Erased> {
    assertNotMixed(this.services.layout);
    this.update();
    this.assertNoneVanished("erase");
    const result = await erase().finally(() => this.flush());
    if (this.fault)
      throw new MemoryError("storage", `${this.fault.message} Delete workspace-memory/ in the git folder, which may still hold the text.`);
    return this.eraseDeletedNotes(request, result);
  }

  /** A deleted note goes whole if it holds the text, or is a version of a file that was erased from. */
  private eraseDeletedNotes({ matching, confirmed }: EraseRequest, result: Erased): Erased {
    const { layout } = this.services;
    const holds = matching === undefined ? undefined : matcherFor(matching);
    const pathOf = ({ name }: DeletedNote): string => `${layout.folder}/${name}`;
    const holding = SpareCopy.of(layout, inAllCheckouts(layout.localRoot)).flatMap(({ deleted }) => {
      const found = deleted
        .all()
        .filter((note) => result.items.some(({ path }) => path === pathOf(note)) || holds?.(withLineFeeds(decodeText(note.read()))));
      if (confirmed) deleted.remove(found);
      return found;
    });
    const items = holding.map((note) => ({
      path: pathOf(note),
      startLine: 1,
      endLine: 1,
      text: "A deleted version of this note, in the spare copy",
    }));
    return { ...result, items: [...result.items, ...items] };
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
