import * as vscode from "vscode";
import { COMMIT_PREFIX, isCommitPath } from "../../api/commits";
import type { Notice } from "../../api/memory";
import type { Settings, WRITTEN_KEYS } from "../../api/settings";
import type { Status } from "../../api/status";
import { causeOf } from "../../platform/errors";
import { relativePath } from "../../platform/paths";
import { coalesced } from "../../platform/serial-queue";
import { isPersonalPath } from "../../platform/user-paths";
import type { EngineHost, RemoteMemory } from "../host/engine-host";
import { effectiveSettings, type EditorSettings } from "./editor-settings";
import type { RootState } from "./root-state";

export const COMMIT_SCHEME = "memory-commit";

export function rootContaining(uri: vscode.Uri, roots: readonly MemoryRoot[]): MemoryRoot | undefined {
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  return roots.find((root) => root.folder.uri.toString() === folder?.uri.toString());
}

/** The memory of one workspace folder under one set of settings, with its latest status. */
export class MemoryRoot implements RootState {
  readonly name: string;
  readonly path: string;
  readonly settings: Settings;
  readonly memory: RemoteMemory;
  status?: Status;
  failure?: string;
  /** Asks for status again. */
  readonly refresh = coalesced(() => this.readStatus());
  /** A call after which the views must show something else. */
  readonly change: RemoteMemory["call"] = (method, ...args) => this.memory.call(method, ...args).finally(this.refresh);

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    readonly editorSettings: EditorSettings,
    host: EngineHost,
    private readonly log: vscode.LogOutputChannel,
    private readonly onNotice: (type: Notice["type"]) => void,
  ) {
    this.name = folder.name;
    this.path = folder.uri.fsPath;
    this.settings = effectiveSettings(editorSettings);
    this.memory = host.open(
      {
        workspace: this.path,
        watch: true,
        attended: true,
        settings: editorSettings,
        displayLanguage: vscode.env.language,
      },
      (notice) => this.receive(notice),
    );
  }

  /** It is not the one in the settings, if that is the project's own. */
  get memoryFolder(): string {
    return this.status?.folder ?? this.settings.folder;
  }

  /** `file` is one that a commit changed, which tells a nested repository's commit from the workspace's. */
  uriOf(path: string, file?: string): vscode.Uri {
    if (isCommitPath(path)) {
      const query = JSON.stringify([this.path, path, ...(file ? [file] : [])]);
      return vscode.Uri.from({ scheme: COMMIT_SCHEME, path: `/${path.replace(COMMIT_PREFIX, "Commit ")}`, query });
    }
    return isPersonalPath(path) ? vscode.Uri.file(path) : vscode.Uri.joinPath(this.folder.uri, path);
  }

  /** The engine knows the folder by its real path, so it is given relative ones. */
  pathOf(uri: vscode.Uri): string {
    return relativePath(this.path, uri.fsPath);
  }

  /** It goes into the folder's settings, where the command line and agents find it too. */
  async configure<Key extends (typeof WRITTEN_KEYS)[number]>(key: Key, value: Settings[Key]): Promise<void> {
    await vscode.workspace.getConfiguration("memory", this.folder).update(key, value, vscode.ConfigurationTarget.WorkspaceFolder);
  }

  private receive(notice: Notice): void {
    if (notice.type === "changed") return void this.refresh();
    if (notice.progress.phase !== this.status?.progress?.phase) void this.refresh();
    if (this.status) this.status = { ...this.status, progress: notice.progress };
    this.onNotice("progress");
  }

  private async readStatus(): Promise<void> {
    try {
      const status = await this.memory.call("status");
      if (status.mode !== this.status?.mode) this.log.info(`${this.name}: ${status.mode} search. ${status.reason ?? ""}`);
      this.status = status;
      this.failure = undefined;
    } catch (error) {
      this.status = undefined;
      this.failure = causeOf(error);
      this.log.error(`${this.name}: ${this.failure}`);
    }
    this.onNotice("changed");
  }
}
