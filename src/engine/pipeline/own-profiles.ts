import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse, YAMLParseError } from "yaml";
import type { ProfileList } from "../core/api";
import { decodeText, splitLines } from "../core/decode-text";
import { causeOf, MemoryError } from "../core/errors";
import { formatBytes, LIMITS } from "../core/limits";
import { oneLine } from "../core/strings";
import type { Layout } from "../store/layout";
import { checkProfile } from "./check-profile";
import { BUILT_IN, type ProfileSource } from "./profile-source";

/** The name is also that of a folder in the index. */
const FILE_NAME = /^([\p{L}\p{N}][\p{L}\p{N}_ .-]{0,60})\.ya?ml$/iu;

/** The paths of the workspace's own profiles, by name. */
export function ownProfiles(layout: Layout): Map<string, string> {
  const folder = join(layout.memoryDir, ".meta", "profiles");
  const names = layout.contains(folder) && statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [];
  return new Map(
    names.flatMap((name) =>
      FILE_NAME.test(name) ? [[name.replace(FILE_NAME, "$1").toLowerCase(), layout.pathOf(join(folder, name))] as const] : [],
    ),
  );
}

export function readProfile(path: string, layout: Layout): ProfileSource {
  const file = layout.fileOf(path);
  try {
    layout.assertContains(file);
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > LIMITS.frontMatterBytes)
      throw new Error(`It must be a file of up to ${formatBytes(LIMITS.frontMatterBytes)}.`);
    return checkProfile(parse(splitLines(decodeText(readFileSync(file))).join("\n"), { logLevel: "error" }));
  } catch (error) {
    const cause =
      error instanceof YAMLParseError ? `It is not valid YAML: ${error.message.split("\n")[0].replace(/:$/, ".")}` : causeOf(error);
    throw new MemoryError("usage", `${path}: ${cause}`);
  }
}

export function listProfiles(layout: Layout, active: string): ProfileList {
  const list: ProfileList = { profiles: [], warnings: [] };
  const add = (name: string, { structure, description = "" }: ProfileSource, path?: string): void =>
    void list.profiles.push({ name, structure: structure.type, description: oneLine(description, 200), active: name === active, path });
  for (const [name, source] of BUILT_IN) add(name, source);
  for (const [name, path] of ownProfiles(layout)) {
    try {
      if (BUILT_IN.has(name)) throw new Error("A built-in profile has this name, so the file is not used. Rename it.");
      add(name, readProfile(path, layout), path);
    } catch (error) {
      list.warnings.push({ path, message: causeOf(error).replace(`${path}: `, "") });
    }
  }
  return list;
}
