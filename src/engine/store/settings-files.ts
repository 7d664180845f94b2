import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import type { Warning } from "../../api/memory";
import {
  resolveSettings,
  SETTING_KEYS,
  settingsLayers,
  WORKSPACE_SETTINGS,
  type RawSettings,
  type Settings,
  type SettingsInput,
} from "../../api/settings";
import { decodeText, splitLines } from "../../platform/decode-text";
import { causeOf, MemoryError } from "../../platform/errors";
import { isInside } from "../../platform/paths";
import { userSettingsFile } from "../../platform/user-paths";

/** `trusted` are the settings without the workspace's own. */
export async function loadSettings(
  workspace: string,
  input: SettingsInput = {},
): Promise<{ settings: Settings; trusted: Settings; warnings: Warning[] }> {
  const [badFlag] = resolveSettings(settingsLayers({ flags: input.flags }, {})).warnings;
  if (badFlag) throw new MemoryError("usage", badFlag.message.replace(/, so .*/, "."));

  const unreadable: Warning[] = [];
  const read = async (file: string, path: string, within?: string): Promise<RawSettings> => {
    try {
      if (!existsSync(file)) return {};
      if (within && !isInside(within, realpathSync.native(file))) throw new Error("it is a link that leads out of the workspace");
      return await parseSettings(readFileSync(file), (message) => unreadable.push({ path, message }));
    } catch (error) {
      unreadable.push({ path, message: `Its settings are ignored: ${causeOf(error)}.` });
      return {};
    }
  };
  const userFile = userSettingsFile();
  const user = input.user ?? (await read(userFile, userFile));
  const local = input.workspace ?? (await read(join(workspace, WORKSPACE_SETTINGS), WORKSPACE_SETTINGS, workspace));
  const layers = settingsLayers({ user, workspace: local, flags: input.flags }, process.env);
  const { settings, warnings } = resolveSettings(layers);
  return { settings, trusted: resolveSettings(layers.filter(({ trusted }) => trusted)).settings, warnings: [...unreadable, ...warnings] };
}

/** As the editor does, keeps what can be read of a file with a slip in it: a missing comma must not switch off a deny list. */
async function parseSettings(bytes: Buffer, warn: (message: string) => void): Promise<RawSettings> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const text = decodeText(bytes);
  const errors: Parameters<typeof parse>[1] = [];
  const values = new Map(flattened(parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })));
  if (errors.length > 0) {
    const line = splitLines(text.slice(0, errors[0].offset)).length;
    warn(`Some of its settings may be missed: line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  for (const name of [...values.keys()].filter((each) => /^memory\./i.test(each))) {
    const meant = `memory.${closest(name.slice("memory.".length), SETTING_KEYS)}`;
    if (name !== meant && distance(name.toLowerCase(), meant.toLowerCase()) <= 2) warn(`${name} is not a setting. Did you mean ${meant}?`);
  }
  return Object.fromEntries(SETTING_KEYS.map((key) => [key, values.get(`memory.${key}`)]));
}

/** The editor also takes `"memory.redaction": { "deny": [] }`. A key has at most three parts. */
function flattened(group: unknown, prefix = ""): [string, unknown][] {
  if (typeof group !== "object" || group === null || Array.isArray(group)) return [];
  return Object.entries(group).flatMap(([key, value]): [string, unknown][] => [
    [prefix + key, value],
    ...(/^memory(\.\w+)?$/i.test(prefix + key) ? flattened(value, `${prefix}${key}.`) : []),
  ]);
}
