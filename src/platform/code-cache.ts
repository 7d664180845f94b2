import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { OWNER_FOLDER } from "./owner-only";
import { clearAbandonedIn } from "./process-mark";
import { writeWhole } from "./whole-file";

/** Runs a CommonJS bundle with the code that an earlier run compiled, since Node 20 has no cache for that. V8 refuses code that does not fit. */
export function runFromCodeCache(file: string, cacheFile: string, load: NodeJS.Require): void {
  const { size, mtimeMs } = statSync(file);
  // V8 does not check the data, and crashes on any that is damaged.
  const headerOf = (data: Buffer): string => `${JSON.stringify([file, size, mtimeMs, process.version, crc32(data)])}\n`;

  function saved(): Buffer | undefined {
    try {
      const bytes = readFileSync(cacheFile);
      const data = bytes.subarray(bytes.indexOf("\n") + 1);
      return bytes.toString("utf8", 0, bytes.length - data.length) === headerOf(data) ? data : undefined;
    } catch {
      return undefined;
    }
  }

  const cachedData = saved();
  const script = new Script(`(function (require, __filename, __dirname) {${readFileSync(file, "utf8")}\n})`, {
    filename: file,
    cachedData,
  });

  /** At the end, when the functions that this run needed have been compiled too. */
  function save(): void {
    try {
      const fresh = script.createCachedData();
      if (!script.cachedDataRejected && fresh.length <= (cachedData?.length ?? 0)) return;
      const folder = dirname(cacheFile);
      mkdirSync(folder, OWNER_FOLDER);
      // Agents kill hooks, sometimes in the middle of this.
      clearAbandonedIn(folder);
      writeWhole(cacheFile, Buffer.concat([Buffer.from(headerOf(fresh)), fresh]));
    } catch {
      // The next run compiles again.
    }
  }

  // Making the data takes time too, so only some runs look for more to add.
  if (!cachedData || script.cachedDataRejected || Math.random() < 0.1) process.on("exit", save);
  (script.runInThisContext() as (...scope: unknown[]) => void)(load, file, dirname(file));
}
