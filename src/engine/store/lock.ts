import { rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError, systemCode } from "../core/errors";
import { readJson } from "./json-file";

/** A holder renews its lock several times within this span. After it, the holder is taken for dead. */
const STALE_MS = 10_000;
/** Unless its process is still there, and so only too busy to renew. */
const STALE_WHEN_ALIVE_MS = 5 * 60_000;
const LONGEST_WAIT_MS = 60_000;

/** Returns the function that releases the lock, or nothing when another process holds it. */
export async function tryLock(lockFile: string): Promise<(() => Promise<void>) | undefined> {
  const { default: lockfile } = await import("proper-lockfile");
  const holderFile = `${lockFile}.holder`;
  const holder = readJson<{ host: string; pid: number }>(holderFile);
  const stale = holder?.host === hostname() && holder.pid > 0 && isRunning(holder.pid) ? STALE_WHEN_ALIVE_MS : STALE_MS;
  try {
    // Losing a lock, as when its folder is deleted, must not end the process. Every guarded write is also atomic or checksummed.
    const release = await lockfile.lock(lockFile, {
      lockfilePath: lockFile,
      realpath: false,
      stale,
      update: 2000,
      onCompromised: () => {},
    });
    // On a full disk the lock still works, by its age alone.
    const sign = (isHeld: boolean): void => {
      try {
        rmSync(holderFile, { force: true });
        if (isHeld) writeFileSync(holderFile, JSON.stringify({ host: hostname(), pid: process.pid }), { flag: "wx" });
      } catch {
        return;
      }
    };
    sign(true);
    return () => {
      sign(false);
      return release().catch(() => {});
    };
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

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}
