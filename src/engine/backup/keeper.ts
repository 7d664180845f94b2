import { existsSync } from "node:fs";
import { causeOf, MemoryError, type Warning } from "../core/errors";
import { count } from "../core/strings";
import type { Parts } from "../parts";
import { assertKnownFormat, makeLocalFolder } from "../store/folders";
import type { SpareCopy } from "./spare-copy";
import { SparePlace } from "./spare-place";

/** Records are linked as they are written, so this wait risks only the rest. */
const UPDATE_AFTER_MS = 2000;

/** Decides when the spare copy is brought up to date, and reports on it. Its code loads on demand. */
export class Keeper {
  private isDue = false;
  private timer?: NodeJS.Timeout;
  private fault?: Warning;

  constructor(
    private readonly parts: Pick<Parts, "layout" | "storage" | "upkeep">,
    private readonly background: boolean,
  ) {}

  /** `wrote` says that we saved something, which makes this a memory that we keep. */
  touch({ wrote }: { wrote: boolean }): void {
    this.isDue ||= wrote || existsSync(this.parts.layout.localDir(".meta/local"));
    if (this.background && this.isDue) this.timer ??= setTimeout(() => void this.flush(), UPDATE_AFTER_MS).unref();
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    const isDue = this.isDue && this.parts.upkeep.started;
    [this.timer, this.isDue] = [undefined, false];
    if (!isDue) return;
    try {
      assertKnownFormat(this.parts.layout);
      (await import("../store/leftovers")).clearLeftovers(this.parts.layout, { inStorage: !this.parts.storage.laterFormat() });
      const copy = await this.spareCopy();
      if (copy) makeLocalFolder(this.parts.layout, ".meta/local");
      copy?.update();
      this.fault = undefined;
    } catch (error) {
      this.fault = {
        path: this.parts.layout.folder,
        message: `The spare copy in the git folder cannot be kept: ${causeOf(error).replace(/\.$/, "")}.`,
      };
    }
  }

  async status(): Promise<{ vanished?: number; warnings: Warning[] }> {
    const vanished = await this.vanished();
    return vanished > 0 ? { vanished, warnings: [this.warningOf(vanished)] } : { warnings: this.fault ? [this.fault] : [] };
  }

  async vanishedWarnings(): Promise<Warning[]> {
    const vanished = await this.vanished();
    return vanished > 0 ? [this.warningOf(vanished)] : [];
  }

  /** For work that would leave out the files that wait to be restored. */
  async assertNoneVanished(then: string): Promise<void> {
    if ((await this.vanished()) > 0)
      throw new MemoryError(
        "usage",
        `Files that vanished are still in the spare copy. Run \`memory restore\` or \`memory restore --discard\`, then ${then}.`,
      );
  }

  /** Runs an erasure so that it reaches the spare copy too. It cannot reach into files that wait to be restored. */
  async erasing<Result>(erase: () => Promise<Result>): Promise<Result> {
    this.touch({ wrote: false });
    await this.flush();
    await this.assertNoneVanished("erase");
    const result = await erase().finally(() => this.flush());
    if (this.fault)
      throw new MemoryError("storage", `${this.fault.message} Delete workspace-memory/ in the git folder, which may still hold the text.`);
    return result;
  }

  private async vanished(): Promise<number> {
    try {
      if (!SparePlace.of(this.parts.layout)?.oldCopies().length) return 0;
      return (await this.spareCopy())?.vanished().length ?? 0;
    } catch {
      return 0;
    }
  }

  private warningOf(vanished: number): Warning {
    const message = `${count(vanished, "file")} vanished, as after \`git clean\`. A copy was kept: \`memory restore\` brings it back, and \`memory restore --discard\` gives it up.`;
    return { path: this.parts.layout.folder, message };
  }

  private async spareCopy(): Promise<SpareCopy | undefined> {
    return (await import("./spare-copy")).SpareCopy.of(this.parts.layout);
  }
}
