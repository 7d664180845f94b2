import picomatch from "picomatch";
import { timeLimited } from "../../platform/time-limit";

/** Parentheses and plus signs are part of folders' names, as in `app/(shop)`, and no syntax. */
function escaped(glob: string): string {
  return glob.replace(/[()+|]/g, "\\$&");
}

/** Matches the glob's files, and everything in its folders. One that takes too long matches nothing more, and `onTooSlow` is called once. */
export function globMatcherOf(glob: string, onTooSlow: () => void): (path: string) => boolean {
  const matches = picomatch([escaped(glob), `${escaped(glob)}/**`], { nocase: true, dot: true });
  return timeLimited(
    [glob],
    (path) => matches(path),
    () => (onTooSlow(), false),
  );
}
