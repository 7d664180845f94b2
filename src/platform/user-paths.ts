import envPaths from "env-paths";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { modifiedAt } from "./file-stamp";

const APP = "workspace-memory";

/** One model cache for every workspace of this user. */
export function modelCacheDir(): string {
  return process.env.MEMORY_MODEL_CACHE || join(envPaths(APP, { suffix: "" }).cache, "models");
}

/** The extension copies the editor's user settings here, as `{"memory.key": value}`, for the other front ends to obey. */
export function userSettingsFile(): string {
  return join(userConfigDir(), "settings.json");
}

/** A file for each folder that the editor has opened through a `.code-workspace` file with privacy settings. */
export function codeWorkspacesDir(): string {
  return join(userConfigDir(), "code-workspaces");
}

/** A file for each clone, with this user's answer on recording there. */
export function consentDir(): string {
  return join(userConfigDir(), "recording");
}

/** When any front end last changed whether to record. The state alone would miss a pause that began and ended between two looks. */
export function consentStamp(): number {
  return modifiedAt(consentDir());
}

/** The notes that follow this person to every workspace. */
export function personalDir(): string {
  return resolve(userConfigDir(), "personal");
}

export function isPersonalPath(path: string): boolean {
  return isAbsolute(path) && dirname(resolve(path)) === personalDir();
}

/** What went wrong in hooks, which must not fail their agent. */
export function hookLogFile(): string {
  return join(userConfigDir(), "hooks.log");
}

/** The trouble that hooks have met in each workspace, for telling the person once and for status. */
export function hookTroubleDir(): string {
  return join(userConfigDir(), "hook-trouble");
}

/** Where hooks that cannot rely on a workspace tell each other what they have done. */
export function hookClaimsDir(): string {
  return join(userConfigDir(), "hook-claims");
}

/** The scripts that connected agents start the product with. Absolute, since its path is written into their configuration. */
export function launcherDir(): string {
  return resolve(userConfigDir(), "bin");
}

/** What `setup --remove` needs to put an agent's configuration back as it was. */
export function setupReceiptsDir(): string {
  return join(userConfigDir(), "setup");
}

export function userConfigDir(): string {
  return process.env.MEMORY_CONFIG_DIR || envPaths(APP, { suffix: "" }).config;
}
