import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError, systemCode } from "../core/errors";

/** A holder renews its lock several times within this span. After it, the holder is taken for dead. */
const STALE_MS = 10_000;
const LONGEST_WAIT_MS = 60_000;

/** Returns the function that releases the lock, or nothing when another process holds it. */
export async function tryLock(lockFile: string): Promise<(() => Promise<void>) | undefined> {
  const { default: lockfile } = await import("proper-lockfile");
  try {
    // Losing a lock, as when its folder is deleted, must not end the process. Every guarded write is also atomic or checksummed.
    const release = await lockfile.lock(lockFile, { lockfilePath: lockFile, realpath: false, stale: STALE_MS, update: 2000, onCompromised: () => {} });
    return () => release().catch(() => {});
  } catch (error) {
    if (systemCode(error) === "ELOCKED") return undefined;
    throw error;
  }
}

export async function withLock<Result>(lockFile: string, work: () => Result | Promise<Result>): Promise<Result> {
  for (const started = Date.now(); Date.now() - started < LONGEST_WAIT_MS; await sleep(5 + Math.random() * 20)) {
    const release = await tryLock(lockFile);
    if (!release) continue;
    try {
      return await work();
    } finally {
      await release();
    }
  }
  throw new MemoryError("storage", "Another process has held this memory's lock for a minute. Try again when it has finished.");
}
