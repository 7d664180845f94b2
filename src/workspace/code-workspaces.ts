import { join } from "node:path";
import { contentHash } from "../platform/hashes";
import { readJson, writeJson } from "../platform/json-file";
import { codeWorkspacesDir } from "../platform/user-paths";

/** The `.code-workspace` files with privacy settings for this real path. Nothing in a folder leads to them, so the editor notes them. */
export function codeWorkspacesOf(workspace: string): string[] {
  return readJson<string[]>(noteOn(workspace)) ?? [];
}

export function noteCodeWorkspace(workspace: string, file: string): void {
  const known = codeWorkspacesOf(workspace);
  if (!known.includes(file)) writeJson(noteOn(workspace), [...known, file]);
}

function noteOn(workspace: string): string {
  return join(codeWorkspacesDir(), `${contentHash(workspace)}.json`);
}
