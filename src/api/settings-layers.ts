import type { Warning } from "../platform/errors";
import { isGitFolder } from "../platform/windows-paths";
import {
  SETTING_KEYS,
  SETTINGS,
  WORKSPACE_SETTINGS,
  type RawSettings,
  type SettingKey,
  type Settings,
  type SettingsInput,
  type SettingSpec,
} from "./settings";

/** The lists of what to mask or leave unrecorded. Every process obeys them, even from a source whose other settings it does not take. */
export function privacyListsIn(values: RawSettings): RawSettings {
  return Object.fromEntries(SETTING_KEYS.filter((key) => SETTINGS[key].additive && key in values).map((key) => [key, values[key]]));
}

/** Either stops recording when it is false. */
const RECORDING_SWITCHES = ["enabled", "enableObservations"] as const;

/** What hooks and the command line take from a `.code-workspace` file: its privacy lists, and a switch that is off, but never one that is on. */
export function limitsIn(values: RawSettings): RawSettings {
  const off = RECORDING_SWITCHES.filter((key) => values[key] === false);
  return { ...privacyListsIn(values), ...Object.fromEntries(off.map((key) => [key, false])) };
}

export interface SettingsLayer {
  /** Where the values came from, for warnings. */
  source: string;
  values: RawSettings;
  trusted: boolean;
}

type Variables = Record<string, string | undefined>;

/** Later ones win. `noted` are from `.code-workspace` files that the editor once opened. */
export function settingsLayers(input: SettingsInput, env: Variables, noted: SettingsLayer[] = []): SettingsLayer[] {
  const { user = {}, codeWorkspaces = [], workspace = {}, flags = {} } = input;
  return [
    { source: "user settings", values: user, trusted: true },
    ...noted,
    ...codeWorkspaces.map((values) => ({ source: "the .code-workspace file", values, trusted: false })),
    { source: WORKSPACE_SETTINGS, values: workspace, trusted: false },
    { source: "MEMORY_* variables", values: Object.fromEntries(SETTING_KEYS.map((key) => [key, fromVariable(key, env)])), trusted: true },
    { source: "flags", values: flags, trusted: true },
  ];
}

/** `retrieval.maxFullDocs` is `MEMORY_RETRIEVAL_MAX_FULL_DOCS`. A list is JSON, or comma-separated. */
function fromVariable(key: SettingKey, env: Variables): unknown {
  const text = env[`MEMORY_${key.replace(/\.|(?=[A-Z])/g, "_").toUpperCase()}`]?.trim();
  const example = SETTINGS[key].default;
  if (!text || typeof example === "string") return text || undefined;
  if (Array.isArray(example) && !text.startsWith("[")) return text.split(",").map((item) => item.trim());
  try {
    return JSON.parse(text.replace(/^(true|false)$/i, (word) => word.toLowerCase()));
  } catch {
    // Validation names the value and what was expected.
    return text;
  }
}

export function resolveSettings(layers: SettingsLayer[]): { settings: Settings; warnings: Warning[] } {
  const settings: RawSettings = {};
  const warnings: Warning[] = [];
  for (const key of SETTING_KEYS) {
    const spec: SettingSpec = SETTINGS[key];
    settings[key] = spec.default;
    for (const layer of layers) {
      const { source, values, trusted } = layer;
      const value = values[key];
      if (value === undefined || value === null) continue;
      const fault = settingFaultIn(layer, key);
      if (fault)
        warnings.push({ path: source, ...(trusted && { kind: "settings" }), message: `${fault}, so ${JSON.stringify(value)} is ignored.` });
      else if (isOptionalText(spec)) settings[key] = (value as string).trim();
      else if (!spec.additive) settings[key] = value;
      // Long lists are cut from the end, so a workspace's items go last.
      else settings[key] = [...new Set((trusted ? [value, settings[key]] : [settings[key], value]).flat())];
    }
  }
  return { settings: settings as Settings, warnings };
}

export function settingFaultIn({ values, trusted }: SettingsLayer, key: keyof Settings): string | undefined {
  const spec: SettingSpec = SETTINGS[key];
  const value = values[key];
  if (value === undefined || value === null) return undefined;
  const problem = valueProblem(spec, value) ?? (trusted ? undefined : trustProblem(spec, value));
  return problem && `memory.${key} ${problem}`;
}

/** Such a text may be left blank, and spaces around it do not count. */
function isOptionalText(spec: SettingSpec): boolean {
  return spec.default === "";
}

function valueProblem(spec: SettingSpec, value: unknown): string | undefined {
  const { default: example, range, choices, inWorkspace } = spec;
  if (typeof example === "boolean") return typeof value === "boolean" ? undefined : "must be true or false";
  if (range) {
    const fits = typeof value === "number" && Number.isInteger(value) && value >= range[0] && value <= range[1];
    return fits ? undefined : `must be a whole number from ${range[0]} to ${range[1]}`;
  }
  const isList = Array.isArray(example);
  const texts: unknown = isList ? value : [value];
  if (!Array.isArray(texts) || !texts.every((text) => typeof text === "string" && (isOptionalText(spec) || text.trim() !== ""))) {
    return isList ? "must be a list of texts" : "must be a text";
  }
  if (choices && !choices.includes(value as string)) return `must be one of ${choices.join(", ")}`;
  if (inWorkspace && (texts as string[]).some(leavesWorkspace)) return "must stay inside the workspace";
  return undefined;
}

function leavesWorkspace(path: string): boolean {
  return /^([\\/~]|[a-z]:)/i.test(path) || path.split(/[\\/]/).some((name) => name === ".." || isGitFolder(name));
}

function trustProblem({ userOnly, workspaceChoices }: SettingSpec, value: unknown): string | undefined {
  if (userOnly) return "can only be set in user settings";
  if (!workspaceChoices || workspaceChoices.includes(value as string)) return undefined;
  return `must be one of ${workspaceChoices.join(", ")} in a workspace`;
}
