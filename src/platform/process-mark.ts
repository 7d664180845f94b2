import { readdirSync, readlinkSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { systemCode } from "./errors";

/** A holder renews its lock several times within this span. After it, a process that we cannot see is taken for dead. */
const STALE_MS = 10_000;
/** One that we can see may be too busy to renew. Or it is another process, which was given the same id. */
const STALE_WHEN_ALIVE_MS = 5 * 60_000;
const MARKED_NAME = /^(.*)\.([0-9a-f]{8})-([1-9]\d{0,8})-[0-9a-f]{8}\.(lock|new)$/;

let ownPlace: string | undefined;

/** A name for a lock or a draft that no other file will ever have, and that tells which process made it. */
export function markedName(stem: string, ending: "lock" | "new"): string {
  return `${stem}.${place()}-${process.pid}-${hex(Math.random() * 2 ** 32)}.${ending}`;
}

/** Nothing for a name without a mark. */
export function withoutProcessMark(name: string): string | undefined {
  return MARKED_NAME.exec(name)?.[1];
}

/** Removes a marked file whose process has gone. Says false while it is in use. */
export function clearIfAbandoned(file: string): boolean {
  const [, , madeIn, pid] = MARKED_NAME.exec(file) ?? [];
  if (madeIn === undefined) return false;
  const isNear = madeIn === place();
  if (!isNear || isRunning(Number(pid))) {
    const renewedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - renewedAt) < (isNear ? STALE_WHEN_ALIVE_MS : STALE_MS)) return false;
  }
  discard(file);
  return true;
}

export function clearAbandonedIn(folder: string): void {
  for (const name of readdirSync(folder)) clearIfAbandoned(join(folder, name));
}

export function isDraft(name: string): boolean {
  return name.endsWith(".new");
}

/** For a marked file. One that cannot be removed now is cleared after its process has gone. */
export function discard(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch {
    return;
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

/** Where a process id means the same process. A container, a sandbox or WSL may share the host's name and not its ids. */
function place(): string {
  return (ownPlace ??= hex(crc32(`${hostname()} ${process.platform} ${pidNamespace()}`)));
}

function pidNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}

function hex(value: number): string {
  return (value >>> 0).toString(16).padStart(8, "0");
}
