import * as vscode from "vscode";
import type { MemoryEvent, Observed } from "../../api/events";
import { causeOf } from "../../platform/errors";
import { relativePath } from "../../platform/paths";
import { HookManager } from "../hooks/hook-manager";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { FolderRecorder } from "./folder-recorder";

const LOOK_EVERY_MS = 1000;
const LOOK_FOR_IDLE_EVERY_MS = 15_000;

export interface RecordedFile {
  recorder: FolderRecorder;
  /** Relative to the recorder's folder, with `/`. */
  path: string;
}

/** A recorder for each folder. They go by the folder's path, so that they outlast the reopening of a memory under new settings. */
export class Recorders {
  readonly hooks: HookManager;
  private readonly byFolder = new Map<string, FolderRecorder>();
  private readonly timers: NodeJS.Timeout[];
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly roots: MemoryRoots,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.hooks = new HookManager(
      async (folder) => (await this.roots.required(folder)).memory,
      (error) => log.warn(`A hook failed: ${causeOf(error)}`),
    );
    this.timers = [setInterval(() => this.look(), LOOK_EVERY_MS), setInterval(() => this.lookForEnds(), LOOK_FOR_IDLE_EVERY_MS)];
    this.subscription = roots.onDidChange(() => {
      this.look();
      this.lookForEnds();
    });
  }

  of(root: MemoryRoot): FolderRecorder | undefined {
    return this.byFolder.get(root.path);
  }

  /** Where something belongs. What has no place of its own belongs to the only folder. */
  placeOf(uri: vscode.Uri | undefined): RecordedFile | undefined {
    const root = uri ? this.roots.containing(uri) : vscode.workspace.workspaceFolders?.length === 1 ? this.roots.all[0] : undefined;
    const recorder = root && this.of(root);
    return recorder && { recorder, path: uri ? root.pathOf(uri) : "" };
  }

  /** Whether it is worth reading a command's output. A task does not say at once where it runs. */
  mayRecord(uri: vscode.Uri | undefined): boolean {
    return uri ? (this.placeOf(uri)?.recorder.mayRecord ?? false) : [...this.byFolder.values()].some(({ mayRecord }) => mayRecord);
  }

  /** Sends events that are complete as they are, after whatever is still waiting. */
  async observe(root: MemoryRoot, events: MemoryEvent[]): Promise<Observed> {
    await this.of(root)?.flush();
    return this.hooks.emit(root.path, events);
  }

  async close(): Promise<void> {
    this.timers.forEach(clearInterval);
    this.subscription.dispose();
    await Promise.all([...this.byFolder.values()].map((recorder) => recorder.flush()));
    this.hooks.close();
  }

  private look(): void {
    const folders = this.roots.all.map(({ path }) => path);
    for (const folder of this.byFolder.keys()) if (!folders.includes(folder)) this.byFolder.delete(folder);
    for (const folder of folders) if (!this.byFolder.has(folder)) this.byFolder.set(folder, this.create(folder));
    for (const recorder of this.byFolder.values()) void recorder.look();
  }

  private lookForEnds(): void {
    for (const { path, status } of this.roots.all) if (status) this.hooks.look(path);
  }

  private create(folder: string): FolderRecorder {
    const current = (): MemoryRoot | undefined => this.roots.all.find((root) => root.path === folder);
    const recorder: FolderRecorder = new FolderRecorder({
      folder,
      recordable: async (paths) => {
        // A workspace folder inside this one has an answer of its own.
        const inner = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => `${relativePath(folder, uri.fsPath)}/`);
        return (await this.roots.required(folder)).memory.call(
          "recordable",
          paths.filter((path) => !inner.some((prefix) => path.startsWith(prefix))),
        );
      },
      rewrittenByGit: async (files) => (await this.roots.required(folder)).memory.call("rewrittenByGit", files),
      state: async (fresh) => {
        // Asking a failed engine would restart it ahead of its time.
        if (fresh && current()?.status) await (await this.roots.required(folder)).refresh();
        return current()?.status?.capture.state;
      },
      unsaved: () =>
        vscode.workspace.textDocuments.flatMap((document): [string, string][] => {
          if (document.isUntitled) return [["", document.getText()]];
          const place = document.isDirty ? this.placeOf(document.uri) : undefined;
          return place?.recorder === recorder ? [[place.path, document.getText()]] : [];
        }),
      withhold: async (texts) => (await this.roots.required(folder)).memory.call("withholdUnsaved", texts),
      emit: (events) => this.hooks.emit(folder, events),
      onFailure: (error) => this.log.error(`Could not record in ${folder}: ${causeOf(error)}`),
    });
    return recorder;
  }
}
