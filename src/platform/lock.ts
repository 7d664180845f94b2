import { closeSync, openSync, readdirSync, utimes } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "./errors";
import { OWNER_FILE } from "./owner-only";
import { clearIfAbandoned, discard, markedName, withoutProcessMark } from "./process-mark";
import { sleepSync } from "./waiting";

const RENEW_MS = 2000;
const LONGEST_WAIT_MS = 60_000;
const LONGEST_PAUSE_MS = 300;

const held = new Set<string>();
process.once("exit", () => held.forEach(discard));

/** Returns the function that releases the lock, or nothing when another process holds it. `onLost` hears of a takeover. */
export async function tryLock(lockFile: string, onLost?: () => void): Promise<(() => Promise<void>) | undefined> {
  // Two that ask at the same moment may both give way.
  const release = take(lockFile, onLost) ?? (await sleep(pauseMs()).then(() => take(lockFile, onLost)));
  return release && (() => Promise.resolve(release()));
}

export async function withLock<Result>(lockFile: string, work: () => Result | Promise<Result>): Promise<Result> {
  const started = Date.now();
  let release;
  while (!(release = take(lockFile))) await sleep(pauseMs(started));
  try {
    return await work();
  } finally {
    release();
  }
}

/** For a lock that is only ever held across a few synchronous calls. */
export function withLockSync<Result>(lockFile: string, work: () => Result): Result {
  const started = Date.now();
  let release;
  while (!(release = take(lockFile))) sleepSync(pauseMs(started));
  try {
    return work();
  } finally {
    release();
  }
}

/** For a lock that is held through long work. Each attempt can first see whether the holder has done that work already. */
export async function untilFree<Result>(attempt: () => Promise<Result | "busy">, signal?: AbortSignal): Promise<Result> {
  for (let waitMs = 50; ; waitMs = Math.min(waitMs * 2, LONGEST_PAUSE_MS)) {
    const result = await attempt();
    if (result !== "busy") return result;
    await sleep(waitMs, undefined, { signal });
  }
}

/**
 * Each contender puts down a ticket of its own, and holds the lock if it then sees no other.
 * With one shared file, two that found its holder dead could each remove it, the second taking away the first's new lock.
 */
function take(lockFile: string, onLost?: () => void): (() => void) | undefined {
  const [folder, stem] = [dirname(lockFile), `.${basename(lockFile, ".lock")}`];
  const own = markedName(stem, "lock");
  const ticket = join(folder, own);
  const isTaken = (): boolean =>
    readdirSync(folder).some((name) => name !== own && withoutProcessMark(name) === stem && !clearIfAbandoned(join(folder, name)));
  if (isTaken()) return undefined;
  closeSync(openSync(ticket, "wx", OWNER_FILE.mode));
  if (isTaken()) return void discard(ticket);
  held.add(ticket);
  // Losing a lock, as when its folder is deleted, must not end the process. Every guarded write is also atomic or checksummed.
  const renew = (): void => utimes(ticket, new Date(), new Date(), (error) => error?.code === "ENOENT" && onLost?.());
  const renewal = setInterval(renew, RENEW_MS).unref();
  return () => {
    clearInterval(renewal);
    held.delete(ticket);
    discard(ticket);
  };
}

function pauseMs(waitingSince = Date.now()): number {
  if (Date.now() - waitingSince > LONGEST_WAIT_MS)
    throw new MemoryError("storage", "Another process has held this memory's lock for a minute. Try again when it has finished.");
  return 5 + Math.random() * 20;
}
