import { parse } from "node:path";
import type { ProfileList } from "../../engine/core/api";
import { MemoryError } from "../../engine/core/errors";

/** The flag is `all`, or names with commas between them. Without it, the profile in force. */
export function chosenProfiles(list: ProfileList, flag: string | undefined): ProfileList {
  if (flag === undefined) return { profiles: list.profiles.filter(({ active }) => active), warnings: [] };
  const names = [...new Set(flag.split(",").map((name) => name.trim().toLowerCase()))];
  return names.includes("all") ? list : { profiles: names.map((name) => named(name, list)), warnings: [] };
}

function named(name: string, { profiles, warnings }: ProfileList): ProfileList["profiles"][number] {
  const profile = profiles.find((each) => each.name === name);
  if (profile) return profile;
  const fault = warnings.find(({ path }) => parse(path).name.toLowerCase() === name);
  if (fault) throw new MemoryError("usage", `${fault.path}: ${fault.message}`);
  const choices = profiles.map((each) => each.name).join(", ");
  throw new MemoryError("usage", `Unknown profile: "${name.slice(0, 60)}". The choices are all, ${choices}.`);
}
