import * as vscode from "vscode";
import { providerToAdopt } from "../../agents/setup/learning-choice";
import { resolveSettings, SETTING_KEYS, settingsLayers, type RawSettings, type SettingKey, type Settings } from "../../api/settings";
import { causeOf } from "../../platform/errors";
import { userSettingsFile } from "../../platform/user-paths";
import { copyUserSettings } from "../../workspace/settings-json";

export interface EditorSettings {
  user: RawSettings;
  workspace: RawSettings;
}

/** The two levels stay apart, because the engine trusts the user and does not trust a workspace. */
export function readEditorSettings(folder?: vscode.WorkspaceFolder): EditorSettings {
  const config = vscode.workspace.getConfiguration("memory", folder?.uri ?? null);
  const settings: EditorSettings = { user: {}, workspace: {} };
  for (const key of SETTING_KEYS) {
    const values = config.inspect(key);
    const workspaceValue = values?.workspaceFolderValue ?? values?.workspaceValue;
    if (values?.globalValue !== undefined) settings.user[key] = values.globalValue;
    if (workspaceValue !== undefined) settings.workspace[key] = workspaceValue;
  }
  return settings;
}

/** As the engine will have them, since it inherits the editor's variables. */
export function effectiveSettings(editorSettings = readEditorSettings(), variables = process.env): Settings {
  return resolveSettings(settingsLayers(editorSettings, variables)).settings;
}

const COPIED_KEYS = "copiedSettingKeys";
const COPIED_PROVIDER = "copiedProvider";

/** Keeps the per-user file in step with the editor, so that the command line obeys the same settings. */
export function shareUserSettings(state: vscode.Memento, log: vscode.LogOutputChannel): vscode.Disposable {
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
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("memory") && copyAgain()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && copyAgain()),
  );
}

export function setProvider(provider: string): Thenable<void> {
  return vscode.workspace.getConfiguration("memory").update("llm.provider", provider, vscode.ConfigurationTarget.Global);
}
