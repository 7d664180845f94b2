import { statSync } from "node:fs";
import { systemCode } from "./errors";

/** Some file systems' clocks tick this slowly. */
export const SLOWEST_TICK_MS = 2000;
const USUAL_TICK_MS = 20;

/** Changes when the file is written or replaced, and no copy has the same. Empty for a missing file, and the fault's code for one out of reach. */
export function fileStamp(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
  } catch (error) {
    return systemCode(error) ?? "";
  }
}

/** 0 for a file that is missing or out of reach. */
export function modifiedAt(file: string): number {
  try {
    return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  } catch {
    return 0;
  }
}

/** Stays while the folder does, whatever changes in it. A copy has another, so nothing that came with one passes for ours. */
export function folderStamp(folder: string): string {
  return `${folder} ${statSync(folder).ino}`;
}

/** A second write within one tick of the file system's clock leaves the same times. */
export function hasSettled({ ctime }: { ctime: number }): boolean {
  return Math.abs(Date.now() - ctime) > (ctime % 1000 === 0 ? SLOWEST_TICK_MS : USUAL_TICK_MS);
}
