import { copyFileSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Memory, MemoryOptions } from "../../api/memory";
import type { Footprint } from "../../api/profiles";
import { DEFAULT_FOLDER, DEFAULT_PROFILE, type RawSettings } from "../../api/settings";
import type { Progress } from "../../api/status";
import { openMemory } from "../../engine/memory";
import { OWN_PROFILES_FOLDER, STORAGE_FOLDER, VECTORS_FOLDER } from "../../workspace/memory-folder";
import type { Suite } from "./suite";

export interface ScratchOptions extends Pick<MemoryOptions, "runtimeDir" | "now" | "chat"> {
  flags: RawSettings;
  onProgress?: (progress: Progress) => void;
}

export interface BuildRequest {
  name: string;
  /** The YAML file of a profile that is not built in. */
  file?: string;
  steps: number;
  /** Takes the share of the files that is in. */
  onProgress?: (share: number) => void;
}

export interface Built {
  memory: Memory;
  buildMs: number;
  checkpoints: Footprint[];
}

/** So that the figures depend on the profile and the models, and not on this user's other settings. */
const FIXED = { folder: DEFAULT_FOLDER, include: [], isolateBySession: false };
const PROFILES = join(FIXED.folder, OWN_PROFILES_FOLDER);
const VECTORS = join(STORAGE_FOLDER, VECTORS_FOLDER);

/** One workspace of a benchmark in a temporary folder. Each profile starts from the entries' vectors, and from nothing that another has made. */
export class Scratch {
  private readonly root = mkdtempSync(join(tmpdir(), "memory-bench-"));
  private readonly workspace = join(this.root, "workspace");
  private readonly sharedVectors = join(this.root, "vectors");
  private readonly paths: string[];

  constructor(
    private readonly files: Suite["files"],
    private readonly options: ScratchOptions,
  ) {
    // Dated files are named by their time, so the order of their names is that of time.
    this.paths = Object.keys(files).sort((one, other) => basename(one).localeCompare(basename(other), "en"));
  }

  /** Embeds the entries, once for all the profiles. `model` is missing if none could be used. */
  async embed(): Promise<{ entries: number; model?: string }> {
    this.clear();
    this.write(this.paths);
    const memory = await this.open(DEFAULT_PROFILE, this.options.onProgress);
    try {
      await memory.index();
      this.shareVectors();
      const { entries, model, mode } = await memory.status();
      return { entries, model: mode === "hybrid" ? model?.name : undefined };
    } finally {
      await memory.close();
    }
  }

  async withProfile<Result>({ name, file, steps, onProgress }: BuildRequest, use: (built: Built) => Promise<Result>): Promise<Result> {
    this.clear();
    if (file) copyFileSync(file, join(this.workspace, PROFILES, basename(file)));
    const [total, step] = [Math.max(1, this.paths.length), Math.max(1, Math.ceil(this.paths.length / steps))];
    let from = 0;
    const memory = await this.open(name, ({ phase, done, total: entries }) => {
      // The engine counts all the entries so far, those of earlier steps too.
      if (phase === "organising") onProgress?.(Math.max(from, (Math.min(total, from + step) * done) / entries) / total);
    });
    try {
      // Starting the model is no part of a build.
      await memory.index();
      const built: Built = { memory, buildMs: 0, checkpoints: [] };
      for (; from < total; from += step) {
        onProgress?.(from / total);
        this.write(this.paths.slice(from, from + step));
        // At each step, because an index drops vectors that far outnumber its entries.
        cpSync(this.sharedVectors, join(this.workspace, VECTORS), { recursive: true });
        const started = performance.now();
        await memory.index();
        built.buildMs += performance.now() - started;
        built.checkpoints.push(await memory.footprint());
      }
      return await use(built);
    } finally {
      await memory.close();
    }
  }

  /** Later builds start from the vectors of the last one. */
  shareVectors(): void {
    cpSync(join(this.workspace, VECTORS), this.sharedVectors, { recursive: true });
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  private open(profile: string, onProgress?: (progress: Progress) => void): Promise<Memory> {
    const { runtimeDir, now, chat, flags } = this.options;
    return openMemory({
      ...{ workspace: this.workspace, runtimeDir, now, chat, projectOnly: true },
      settings: { flags: { ...flags, ...FIXED, ...(!chat && { "llm.provider": "none" }), profile } },
      onNotice: (notice) => notice.type === "progress" && onProgress?.(notice.progress),
    });
  }

  private clear(): void {
    rmSync(this.workspace, { recursive: true, force: true, maxRetries: 5 });
    for (const folder of [PROFILES, VECTORS]) mkdirSync(join(this.workspace, folder), { recursive: true });
  }

  private write(paths: string[]): void {
    for (const path of paths) {
      mkdirSync(dirname(join(this.workspace, path)), { recursive: true });
      writeFileSync(join(this.workspace, path), this.files[path]);
    }
  }
}
