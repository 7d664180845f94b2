import { mkdirSync, readFileSync, rmSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "./errors";
import { modifiedAt } from "./file-stamp";
import { contentHash } from "./hashes";
import { listFolder } from "./list-folder";
import { OWNER_FILE, OWNER_FOLDER } from "./owner-only";
import { hookClaimsDir } from "./user-paths";

/** Longer than a hook may run, so one that a host starts after another still finds its claim. */
const USUAL_MS = 15_000;

/** Says true to the first hook that asks, until the time has passed. A claim is a file that holds only its `holder`. With nowhere to note it, every hook is the first. */
export function claim(key: string, forMs = USUAL_MS, holder = ""): boolean {
  try {
    mkdirSync(hookClaimsDir(), OWNER_FOLDER);
    dropExpired();
    writeFileSync(fileOf(key, forMs), holder, { ...OWNER_FILE, flag: "wx" });
    return true;
  } catch (error) {
    return systemCode(error) !== "EEXIST";
  }
}

export function isClaimed(key: string, forMs = USUAL_MS): boolean {
  return Date.now() - modifiedAt(fileOf(key, forMs)) <= forMs;
}

/** Undoes a claim, and says true once if there was one. */
export function release(key: string, forMs = USUAL_MS): boolean {
  try {
    unlinkSync(fileOf(key, forMs));
    return true;
  } catch {
    return false;
  }
}

/**
 * For an agent that is connected both for a project and for all. Either hook may be the only one that its host runs, so the first to come acts.
 * The other uses the claim up, since the same event may come again, as when a prompt is repeated.
 */
export function isOthersDelivery(key: string, holder: "user" | "project"): boolean {
  if (claim(key, USUAL_MS, holder)) return false;
  try {
    return readFileSync(fileOf(key, USUAL_MS), "utf8") !== holder && release(key);
  } catch {
    return false;
  }
}

function fileOf(key: string, forMs: number): string {
  return join(hookClaimsDir(), `${forMs}-${contentHash(key)}`);
}

function dropExpired(): void {
  for (const { name } of listFolder(hookClaimsDir())) {
    const file = join(hookClaimsDir(), name);
    const made = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - made > parseInt(name)) rmSync(file, { force: true });
  }
}
