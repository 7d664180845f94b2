import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { OWNER_FOLDER } from "../../platform/owner-only";
import { escapeRegExp } from "../../platform/strings";
import { writeWhole } from "../../platform/whole-file";
import { PORTABLE, type Layout } from "./layout";

/** For bookkeeping that holds paths, which worktrees share. A missing or damaged file gives nothing. */
export function readPortable<Value>(layout: Layout, ...names: string[]): Value | undefined {
  const file = layout.localFile(...names);
  try {
    return JSON.parse(withPrefix(readFileSync(file, "utf8"), PORTABLE, layout.fromPortable(PORTABLE))) as Value;
  } catch {
    return undefined;
  }
}

export function writePortable(layout: Layout, names: string[], value: unknown, { durable = false }: { durable?: boolean } = {}): void {
  const file = layout.localFile(...names);
  mkdirSync(dirname(file), OWNER_FOLDER);
  writeWhole(file, withPrefix(JSON.stringify(value), layout.fromPortable(PORTABLE), PORTABLE), { durable });
}

/** Changes how the paths in a JSON text begin. No other text can pass for such a field, since its quotes are escaped. */
function withPrefix(json: string, from: string, to: string): string {
  const opening = (prefix: string): string => JSON.stringify(prefix).slice(0, -1);
  const field = new RegExp(`("(?:path|source|proof)":\\s*)${escapeRegExp(opening(from))}`, "g");
  return json.replace(field, `$1${opening(to).replaceAll("$", "$$$$")}`);
}
