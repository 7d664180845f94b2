import { join } from "node:path";
import type { Memory } from "../api/memory";
import { WORKSPACE_SETTINGS } from "../api/settings";
import { fileStamp } from "../platform/file-stamp";
import { SerialQueue } from "../platform/serial-queue";
import { userSettingsFile } from "../platform/user-paths";
import type { Folder } from "../tools/tool";

/** Holds one memory at a time. */
export interface Opener {
  open(workspace: string): Promise<Memory>;
  close(): Promise<void>;
}

/** The memory that the server answers from. It is opened again when the workspace or its settings change, and never under a call. */
export class ServedMemory {
  private opened?: { stamp: string; folder: Folder };
  private readonly turns = new SerialQueue();

  constructor(
    private readonly opener: Opener,
    private readonly workspace: () => Promise<string>,
  ) {}

  use<Result>(work: (folders: () => Promise<Folder[]>) => Promise<Result>): Promise<Result> {
    return this.turns.take(() => work(async () => [await this.current()]));
  }

  /** Between calls too, since the engine embeds and digests in the background. The next call reports a failure. */
  follow(): Promise<unknown> {
    return this.use((folders) => folders()).catch(() => {});
  }

  /** Waits for the calls under way. */
  close(): Promise<void> {
    return this.use(() => this.opener.close());
  }

  private async current(): Promise<Folder> {
    const path = await this.workspace();
    const stamp = [path, ...[userSettingsFile(), join(path, WORKSPACE_SETTINGS)].map(fileStamp)].join("\n");
    if (this.opened?.stamp !== stamp) {
      this.opened = undefined;
      await this.opener.close();
      this.opened = { stamp, folder: { prefix: "", path, memory: await this.opener.open(path) } };
    }
    return this.opened.folder;
  }
}
