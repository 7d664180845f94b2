import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { YAMLParseError } from "yaml";
import type { ProfileList } from "../../api/profiles";
import type { Settings } from "../../api/settings";
import { causeOf, MemoryError } from "../../platform/errors";
import { oneLine } from "../../platform/strings";
import { OWN_PROFILES_FOLDER } from "../../workspace/memory-folder";
import { buildProfile, type Profile, type ProfileSource } from "../ranking/profile";
import type { Layout } from "../store/layout";
import { readYamlFile } from "../store/yaml-file";
import { BUILT_IN } from "./built-in";
import { checkProfile } from "./check-profile";

/** The name is also that of a folder in the index. */
const FILE_NAME = /^([\p{L}\p{N}][\p{L}\p{N}_ .-]{0,60})\.ya?ml$/iu;

export function loadProfile(name: string, settings: Settings, layout: Layout): Profile {
  const own = BUILT_IN.has(name) ? new Map<string, string>() : ownProfiles(layout);
  const path = own.get(name);
  try {
    const source = path ? readProfile(path, layout) : BUILT_IN.get(name);
    if (source) return buildProfile(name, source, settings);
  } catch (error) {
    throw new MemoryError("usage", `${path}: ${faultOf(error)}`);
  }
  const choices = [...new Set([...BUILT_IN.keys(), ...own.keys()])].join(", ");
  throw new MemoryError("usage", `Unknown profile: "${name.slice(0, 60)}". The choices are ${choices}.`);
}

/** The paths of the workspace's own profiles, by name. */
function ownProfiles(layout: Layout): Map<string, string> {
  const folder = join(layout.memoryDir, OWN_PROFILES_FOLDER);
  const names = layout.contains(folder) && statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [];
  return new Map(
    names.flatMap((name) =>
      FILE_NAME.test(name) ? [[name.replace(FILE_NAME, "$1").toLowerCase(), layout.pathOf(join(folder, name))] as const] : [],
    ),
  );
}

function readProfile(path: string, layout: Layout): ProfileSource {
  return checkProfile(readYamlFile(layout, layout.fileOf(path)));
}

function faultOf(error: unknown): string {
  if (error instanceof YAMLParseError) return `It is not valid YAML: ${error.message.split("\n")[0].replace(/:$/, ".")}`;
  return error instanceof MemoryError ? error.message : `It cannot be read: ${causeOf(error).replace(/\.$/, "")}.`;
}

export function listProfiles(layout: Layout, settings: Settings, active: string): ProfileList {
  const list: ProfileList = { profiles: [], warnings: [] };
  const add = (name: string, source: ProfileSource, path?: string): void => {
    const { structure, leavesOut } = buildProfile(name, source, settings);
    list.profiles.push({ name, structure, description: oneLine(source.description ?? "", 200), leavesOut, active: name === active, path });
  };
  for (const [name, source] of BUILT_IN) add(name, source);
  for (const [name, path] of ownProfiles(layout)) {
    try {
      if (BUILT_IN.has(name)) throw new MemoryError("usage", "A built-in profile has this name, so the file is not used. Rename it.");
      add(name, readProfile(path, layout), path);
    } catch (error) {
      list.warnings.push({ name, path, message: faultOf(error) });
    }
  }
  return list;
}
