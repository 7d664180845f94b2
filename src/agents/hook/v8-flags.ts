import { setFlagsFromString } from "node:v8";

/**
 * V8 would compile each of our many patterns twice, and start to optimise code that is about to exit.
 * Cached code fits only the flags that it was made under, so this comes after Node's own modules are loaded.
 */
export function tuneForShortRun(): void {
  setFlagsFromString("--no-regexp-tier-up --no-opt --no-sparkplug");
}

/** For making our own cached code, and nothing else: under these flags, a pattern that was compiled while tuned crashes V8. */
export function underStartingFlags(makeCache: () => Buffer): Buffer {
  setFlagsFromString("--regexp-tier-up --opt --sparkplug");
  try {
    return makeCache();
  } finally {
    tuneForShortRun();
  }
}
