import { createContext, runInContext } from "node:vm";
import picomatch from "picomatch";

const LONGEST_MATCH_MS = 1000;

/** Parentheses and plus signs are part of folders' names, as in `app/(shop)`, and no syntax. */
function escaped(glob: string): string {
  return glob.replace(/[()+|]/g, "\\$&");
}

/** The part of a glob that comes before its first wildcard. */
export function baseOf(glob: string): string {
  const names = glob.split("/");
  const first = names.findIndex((name) => /[*?[{]/.test(name));
  return (first < 0 ? names : names.slice(0, first)).join("/");
}

/**
 * Matches the glob's files, and everything in its folders.
 * A glob with many wildcards can take years on one name. It then matches nothing more, and `onTooSlow` is called once.
 */
export function matcherOf(glob: string, onTooSlow: () => void): (path: string) => boolean {
  const matches = picomatch([escaped(glob), `${escaped(glob)}/**`], { nocase: true, dot: true });
  if ((glob.match(/\*+|,/g)?.length ?? 0) <= 3) return (path) => matches(path);
  const scope = createContext({ matches });
  let isTooSlow = false;
  return (path) => {
    if (isTooSlow) return false;
    try {
      // Nothing else can interrupt a regular expression.
      return runInContext("matches(path)", Object.assign(scope, { path }), { timeout: LONGEST_MATCH_MS }) as boolean;
    } catch {
      isTooSlow = true;
      onTooSlow();
      return false;
    }
  };
}
