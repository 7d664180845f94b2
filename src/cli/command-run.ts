import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isatty } from "node:tty";
import type { Command, CommandOptions } from "commander";
import { agentModels } from "../agents/headless/agent-models";
import type { Memory, MemoryOptions } from "../api/memory";
import type { CommandName } from "../api/names";
import { splitPlace } from "../api/place";
import { describePartial, STILL_FOUND } from "../api/profiles";
import { HUB_ID, MODEL_CHOICES, type RawSettings } from "../api/settings";
import { openMemory } from "../engine/memory";
import { MemoryError } from "../platform/errors";
import { isInside } from "../platform/paths";
import { nativePath } from "../platform/windows-paths";
import { findWorkspace } from "../workspace/find-workspace";
import { describeMode, print, printable, warn, warnOf } from "./output";
import { ProgressLine } from "./progress";

/** It takes only the commands that recording knows for ours. */
export type Program = Omit<Command, "command"> & { command(name: CommandName, options?: CommandOptions): Command };

interface GlobalFlags {
  workspace?: string;
  json?: boolean;
  profile?: string;
  model?: string;
  now?: string;
}

type OpenOptions = Partial<Pick<MemoryOptions, "watch" | "modelIdleMs" | "onNotice" | "workspace">> & {
  flags?: RawSettings;
  /** The command's result already says whether files have vanished. */
  tellsOfVanished?: boolean;
};

/** One run of the command line: its shared flags, its memory and its way of printing. */
export class CommandRun {
  exitCode = 0;
  readonly progress = new ProgressLine();
  private memory?: Memory;
  private mustTellOfVanished = false;

  constructor(
    private readonly program: Command,
    readonly runtimeDir: string,
  ) {}

  get json(): boolean {
    return this.program.opts<GlobalFlags>().json ?? false;
  }

  get workspace(): string {
    const { workspace } = this.program.opts<GlobalFlags>();
    return workspace === undefined ? findWorkspace(process.cwd()) : resolve(nativePath(workspace));
  }

  get profile(): string | undefined {
    return this.program.opts<GlobalFlags>().profile;
  }

  async open({ watch, modelIdleMs, onNotice, workspace = this.workspace, flags, tellsOfVanished }: OpenOptions = {}): Promise<Memory> {
    const { profile, model, now } = this.program.opts<GlobalFlags>();
    this.memory = await openMemory({
      workspace,
      runtimeDir: this.runtimeDir,
      settings: { flags: { profile, embeddingModel: model === undefined ? undefined : modelFrom(model), ...flags } },
      chat: { agent: agentModels({ workspace, runtimeDir: this.runtimeDir }) },
      now,
      attended: isatty(0),
      watch,
      modelIdleMs,
      onNotice: (notice) => {
        if (notice.type === "progress") this.progress.show(notice.progress);
        onNotice?.(notice);
      },
    });
    this.mustTellOfVanished = !watch && !tellsOfVanished;
    if (profile !== undefined && !this.json) {
      const { name, leavesOut } = (await this.memory.profiles()).profiles.find(({ active }) => active) ?? {};
      if (name && leavesOut) warn(printable(`${describePartial(name)} ${leavesOut} ${STILL_FOUND}`));
    }
    return this.memory;
  }

  /** A path as typed is relative to the current folder, if it is there. Otherwise the engine takes it as relative to the workspace. */
  locate(path: string): string {
    return isInside(this.workspace, process.cwd()) && existsSync(splitPlace(path).file) ? resolve(path) : path;
  }

  /** Prints the value as JSON, or in words for a person. */
  print<Value>(value: Value, inWords: (value: Value) => string): void {
    this.progress.clear();
    const text = this.json ? JSON.stringify(value) : inWords(value);
    if (text) print(text);
  }

  /** For the commands that start recording. */
  async warnOfDocker(): Promise<void> {
    const caution = await this.memory?.dockerCaution();
    if (caution) warn(printable(`warning: ${caution}`));
  }

  /** For the commands that rewrite entries without embedding them. */
  async warnOfMissingVectors(): Promise<void> {
    // The command's own work is done, so a fault here is not its failure.
    const status = await this.memory?.status().catch(() => undefined);
    if (status?.model?.pending) warn(`Search now works ${describeMode(status)}`);
  }

  async close(): Promise<void> {
    // Last, so that long output does not push it out of sight.
    if (this.memory && this.mustTellOfVanished) warnOf(await this.memory.vanishedWarnings());
    await this.memory?.close();
    this.memory = undefined;
  }
}

/** The engine decides what a name means. A flag may also be a folder relative to here, which is made absolute, and a typo is refused at once. */
function modelFrom(flag: string): string {
  const preset = MODEL_CHOICES.find((choice) => choice === flag.toLowerCase());
  if (preset) return preset;
  if (existsSync(flag)) return resolve(flag);
  if (HUB_ID.test(flag)) return flag;
  throw new MemoryError(
    "usage",
    `Unknown model: "${flag}". Give one of ${MODEL_CHOICES.join(", ")}, a Hugging Face id (owner/name) or a folder.`,
  );
}
