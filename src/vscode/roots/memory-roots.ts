import * as vscode from "vscode";
import { isDeepStrictEqual } from "node:util";
import { causeOf, MemoryError } from "../../platform/errors";
import type { EngineHost } from "../host/engine-host";
import { effectiveSettings, readEditorSettings, shareCodeWorkspace, type SharedSettings } from "./editor-settings";
import { MemoryRoot, rootContaining } from "./memory-root";

/** One open memory for each workspace folder where it is enabled, kept in step with the folders and their settings. */
export class MemoryRoots {
  all: readonly MemoryRoot[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly progressed = new vscode.EventEmitter<void>();
  /** The roots, or the entries or status of one, have changed. */
  readonly onDidChange = this.changed.event;
  readonly onDidProgress = this.progressed.event;
  private readonly subscriptions: vscode.Disposable;
  private syncing: Promise<void>;

  constructor(
    private readonly host: EngineHost,
    private readonly sharedSettings: SharedSettings,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const resync = (): void => void (this.syncing = this.syncing.then(() => this.sync()));
    this.syncing = this.sync();
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.progressed,
      vscode.workspace.onDidChangeWorkspaceFolders(resync),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("memory") && resync()),
    );
  }

  /** The roots once each has reported, for a command that runs straight after start-up or a change of settings. */
  async ready(): Promise<readonly MemoryRoot[]> {
    await this.syncing;
    await Promise.all(this.all.filter((root) => !root.status).map((root) => root.refresh()));
    return this.all;
  }

  /** The roots once none is being reopened. */
  async settled(): Promise<readonly MemoryRoot[]> {
    await this.syncing;
    return this.all;
  }

  /** By its folder's path. A root is reopened when its settings change, so one that was held while a question was up is looked up again. */
  async at(fsPath: string): Promise<MemoryRoot | undefined> {
    return (await this.settled()).find(({ path }) => path === fsPath);
  }

  /** The same, for work that cannot go on without it. */
  async required(fsPath: string): Promise<MemoryRoot> {
    const root = await this.at(fsPath);
    if (!root) throw new MemoryError("disabled", `No memory is open for ${fsPath}.`);
    return root;
  }

  containing(uri: vscode.Uri): MemoryRoot | undefined {
    return rootContaining(uri, this.all);
  }

  async close(): Promise<void> {
    this.subscriptions.dispose();
    await Promise.allSettled((await this.settled()).map((root) => root.memory.close()));
  }

  private async sync(): Promise<void> {
    const previous = this.all;
    const next = (vscode.workspace.workspaceFolders ?? []).flatMap((folder) => this.rootFor(folder) ?? []);
    // An engine also obeys the shared file's privacy lists, so one that was reset must have left it before the engine reopens.
    if (previous.length > 0) await this.sharedSettings.copied();
    // Close first, so that two engines never work on one folder.
    for (const root of previous.filter((root) => !next.includes(root))) {
      const keepSessions = next.some((each) => recordsAs(each, root));
      await root.memory.close({ keepSessions }).catch((error: unknown) => this.log.error(`${root.name}: ${causeOf(error)}`));
    }
    this.all = next;
    for (const root of next.filter((root) => !previous.includes(root))) void root.refresh();
    this.changed.fire();
  }

  private rootFor(folder: vscode.WorkspaceFolder): MemoryRoot | undefined {
    if (folder.uri.scheme !== "file") return undefined;
    const editorSettings = readEditorSettings(folder);
    // Hooks may still record in a folder that this window has turned off.
    shareCodeWorkspace(folder, editorSettings, this.log);
    if (!effectiveSettings(editorSettings).enabled) return undefined;
    const open = this.all.find((root) => root.path === folder.uri.fsPath && root.name === folder.name);
    if (open && isDeepStrictEqual(open.editorSettings, editorSettings)) return open;
    const onNotice = (type: string): void => (type === "changed" ? this.changed : this.progressed).fire();
    return new MemoryRoot(folder, editorSettings, this.host, this.log, onNotice);
  }
}

/** A change of profile, model or limit is no break in the person's work. */
function recordsAs({ path, settings }: MemoryRoot, earlier: MemoryRoot): boolean {
  return path === earlier.path && settings.folder === earlier.settings.folder && settings.enableObservations;
}
