import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SETTING_KEYS, WORKSPACE_SETTINGS, type RawSettings, type Settings, type SettingsInput } from "../../api/settings";
import { settingFaultIn, limitsIn, privacyListsIn, resolveSettings, settingsLayers, type SettingsLayer } from "../../api/settings-layers";
import { causeOf, MemoryError, type Warning } from "../../platform/errors";
import { userSettingsFile } from "../../platform/user-paths";
import { codeWorkspacesOf } from "../../workspace/code-workspaces";
import { isAmongFilesOf, LEADS_OUT, realPlace } from "./layout";

/** `trusted` are the settings without the workspace's own. `turnedOffIn` says where `memory.enabled` was set to false, if that holds. */
export async function loadSettings(
  workspace: string,
  input: SettingsInput = {},
): Promise<{ settings: Settings; trusted: Settings; warnings: Warning[]; turnedOffIn?: string }> {
  const [badFlag] = settingsLayers({ flags: input.flags }, {}).flatMap((layer) =>
    SETTING_KEYS.flatMap((key) => settingFaultIn(layer, key) ?? []),
  );
  if (badFlag) throw new MemoryError("usage", `${badFlag}.`);

  const unreadable: Warning[] = [];
  const read = async (
    file: string,
    path: string,
    { within, section }: { within?: string; section?: string } = {},
  ): Promise<RawSettings> => {
    try {
      if (!existsSync(file)) return {};
      if (within && !isAmongFilesOf(within, realPlace(file))) throw new Error(`it ${LEADS_OUT}`);
      const { settingsOf } = await import("../../workspace/settings-json");
      return settingsOf(readFileSync(file), (message) => unreadable.push({ path, message }), section);
    } catch (error) {
      unreadable.push({ path, message: `Its settings are ignored: ${causeOf(error)}.` });
      return {};
    }
  };
  const userFile = userSettingsFile();
  const shared = await read(userFile, userFile);
  const user = input.user ? { ...privacyListsIn(shared), ...input.user } : shared;
  // A window goes by the switches that it shows.
  const takenFrom = input.codeWorkspaces ? privacyListsIn : limitsIn;
  const noted = await Promise.all(
    codeWorkspacesOf(workspace).map(async (file) => ({
      source: file,
      values: takenFrom(await read(file, file, { section: "settings" })),
      trusted: false,
    })),
  );
  const local = input.workspace ?? (await read(join(workspace, WORKSPACE_SETTINGS), WORKSPACE_SETTINGS, { within: workspace }));
  const layers = settingsLayers({ ...input, user, workspace: local }, process.env, noted);
  const { settings, warnings } = resolveSettings(layers);
  const turningOff = (key: keyof Settings): SettingsLayer | undefined =>
    settings[key] ? undefined : layers.findLast(({ values }) => values[key] === false);
  // Nothing in the folder would lead anyone to that file.
  const stopper = noted.find((layer) => layer === turningOff("enableObservations"));
  if (stopper) warnings.push({ path: stopper.source, message: "It turns recording off here, with memory.enableObservations." });
  const trusted = resolveSettings(layers.filter((layer) => layer.trusted)).settings;
  return { settings, trusted, warnings: [...unreadable, ...warnings], turnedOffIn: turningOff("enabled")?.source };
}
