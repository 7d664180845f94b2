import { isRunning } from "../engine/core/process-mark";

const LOOK_EVERY_MS = 1000;

/** A killed client usually closes our stdin, but not when another of its children holds the pipe too. */
export function clientGone(): Promise<"finished" | "killed"> {
  const parent = process.ppid;
  return new Promise((resolve) => {
    for (const event of ["end", "close", "error"]) process.stdin.on(event, () => resolve("finished"));
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, () => resolve("killed"));
    // Windows gives an orphan no new parent.
    setInterval(() => (process.ppid !== parent || !isRunning(parent)) && resolve("killed"), LOOK_EVERY_MS).unref();
  });
}
