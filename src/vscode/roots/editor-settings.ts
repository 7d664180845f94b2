import * as vscode from "vscode";
import { realpathSync } from "node:fs";
import { providerToAdopt } from "../../agents/setup/learning-choice";
import { SETTING_KEYS, type RawSettings, type SettingKey, type Settings } from "../../api/settings";
import { limitsIn, resolveSettings, settingsLayers } from "../../api/settings-layers";
import { causeOf } from "../../platform/errors";
import { userSettingsFile } from "../../platform/user-paths";
import { noteCodeWorkspace } from "../../workspace/code-workspaces";
import { copyUserSettings } from "../../workspace/settings-json";

export interface EditorSettings {
  user: RawSettings;
  codeWorkspaces: RawSettings[];
  workspace: RawSettings;
}

/** The levels stay apart, since `settingsLayers` says which wins and which is trusted. */
export function readEditorSettings(folder?: vscode.WorkspaceFolder): EditorSettings {
  const config = vscode.workspace.getConfiguration("memory", folder?.uri ?? null);
  const at = (level: "globalValue" | "workspaceValue" | "workspaceFolderValue"): RawSettings =>
    Object.fromEntries(SETTING_KEYS.map((key) => [key, config.inspect(key)?.[level]] as const).filter(([, value]) => value !== undefined));
  return vscode.workspace.workspaceFile
    ? { user: at("globalValue"), codeWorkspaces: [at("workspaceValue")], workspace: at("workspaceFolderValue") }
    : { user: at("globalValue"), codeWorkspaces: [], workspace: { ...at("workspaceValue"), ...at("workspaceFolderValue") } };
}

/** Lets hooks and the command line find the privacy lists and off switches in this window's `.code-workspace` file. */
export function shareCodeWorkspace(folder: vscode.WorkspaceFolder, { codeWorkspaces }: EditorSettings, log: vscode.LogOutputChannel): void {
  const { workspaceFile } = vscode.workspace;
  if (workspaceFile?.scheme !== "file" || codeWorkspaces.flatMap((values) => Object.keys(limitsIn(values))).length === 0) return;
  try {
    noteCodeWorkspace(realpathSync.native(folder.uri.fsPath), workspaceFile.fsPath);
  } catch (error) {
    log.warn(`Hooks and the command line will miss the privacy settings in ${workspaceFile.fsPath}: ${causeOf(error)}`);
  }
}

/** As the engine will have them, since it inherits the editor's variables. Its privacy lists may be longer. */
export function effectiveSettings(editorSettings = readEditorSettings(), variables = process.env): Settings {
  return resolveSettings(settingsLayers(editorSettings, variables)).settings;
}

const COPIED_KEYS = "copiedSettingKeys";
const COPIED_PROVIDER = "copiedProvider";

export interface SharedSettings extends vscode.Disposable {
  /** Resolves once the file has every change so far. */
  copied(): Promise<void>;
}

/** Keeps the per-user file in step with the editor, so that the command line obeys the same settings. */
export function shareUserSettings(state: vscode.Memento, log: vscode.LogOutputChannel): SharedSettings {
  const copy = async (): Promise<void> => {
    try {
      // This one setting also goes the other way, or the copy would undo `memory setup --learn`.
      const chosen = providerToAdopt(readEditorSettings().user["llm.provider"], state.get(COPIED_PROVIDER));
      if (chosen) await setProvider(chosen);
      const { user } = readEditorSettings();
      await copyUserSettings(userSettingsFile(), user, state.get<SettingKey[]>(COPIED_KEYS, []));
      await state.update(COPIED_KEYS, Object.keys(user));
      await state.update(COPIED_PROVIDER, user["llm.provider"]);
    } catch (error) {
      log.warn(`Could not copy user settings to ${userSettingsFile()}: ${causeOf(error)}`);
    }
  };
  let copying = copy();
  const copyAgain = (): void => void (copying = copying.then(copy));
  const subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("memory") && copyAgain()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && copyAgain()),
  );
  return { copied: () => copying, dispose: () => void subscriptions.dispose() };
}

export function setProvider(provider: string): Thenable<void> {
  return vscode.workspace.getConfiguration("memory").update("llm.provider", provider, vscode.ConfigurationTarget.Global);
}
