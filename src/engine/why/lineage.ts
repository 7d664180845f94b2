import { diffArrays } from "diff";
import { dice } from "../language/likeness/overlap";
import { joined, weightOf } from "../text/code-line";
import type { CodeLines } from "./code-lines";

/** Past this, a file was rewritten, and finding the shortest diff would only cost time. */
const MOST_EDITS = 2000;
const MOST_PAIRS = 100_000;
const LEAST_LIKENESS = 0.5;
/** A shorter line that goes here and comes there may be chance. */
const LEAST_MOVED = 20;

/** What a line was in the version before. */
export interface Ancestry {
  /** None for a new line. Several where lines were joined. */
  lines: number[];
  /** It was at most moved or reformatted. */
  isSame: boolean;
}

/** Places in `worded`. */
interface Hunk {
  removed: number[];
  added: number[];
}

/** Tells of any worded line of `after` what it was in `before`. */
export function lineageOf(before: CodeLines, after: CodeLines): (line: number) => Ancestry {
  const [old, fresh] = [before, after].map((code) => code.worded.map((line) => code.key(line)));
  const parts = old.length > 0 ? (diffArrays(old, fresh, { maxEditLength: MOST_EDITS }) ?? []) : [];
  const same = new Map<number, number[]>();
  const hunks: Hunk[] = [{ removed: [], added: [] }];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    const hunk = hunks[hunks.length - 1];
    for (let left = count; left > 0; left--) {
      if (removed) hunk.removed.push(from++);
      else if (added) hunk.added.push(to++);
      else same.set(to++, [from++]);
    }
    if (!added && !removed) hunks.push({ removed: [], added: [] });
  }
  for (const hunk of hunks) for (const [place, earlier] of rewrapped(hunk, before, after)) same.set(place, earlier);
  const gone = new Map((parts.length > 0 ? hunks.flatMap(({ removed }) => removed) : [...old.keys()]).map((place) => [old[place], place]));
  const hunkOf = new Map(hunks.flatMap((hunk) => hunk.added.map((place) => [place, hunk])));
  const places = new Map(after.worded.map((line, place) => [line, place]));

  return (line) => {
    const [place, key] = [places.get(line) ?? -1, after.key(line)];
    const moved = weightOf(key) >= LEAST_MOVED ? gone.get(key) : undefined;
    const kept = same.get(place) ?? (moved === undefined ? undefined : [moved]);
    const earlier = kept ?? replacedBy(key, hunkOf.get(place), old);
    return { lines: earlier.map((each) => before.worded[each]), isSame: kept !== undefined };
  };
}

/** If a hunk only breaks the same tokens into other lines, the old lines that each new one overlaps. */
function rewrapped({ removed, added }: Hunk, before: CodeLines, after: CodeLines): [number, number[]][] {
  const [old, fresh] = [removed.map((place) => before.stretchAt(place)), added.map((place) => after.stretchAt(place))];
  if (joined(old) !== joined(fresh)) return [];
  const owners = old.flatMap((stretch, at) => tokensIn(stretch).map(() => removed[at]));
  let taken = 0;
  return fresh.map((stretch, at) => [added[at], [...new Set(owners.slice(taken, (taken += tokensIn(stretch).length)))]]);
}

/** The one line that it took the place of, or else the one that is clearly like it. */
function replacedBy(key: string, hunk: Hunk | undefined, old: string[]): number[] {
  if (!hunk || hunk.removed.length * hunk.added.length > MOST_PAIRS) return [];
  if (hunk.removed.length === 1 && hunk.added.length === 1) return hunk.removed;
  const words = wordsIn(key);
  const likeness = hunk.removed.map((place) => dice(words, wordsIn(old[place])));
  const best = Math.max(LEAST_LIKENESS, ...likeness);
  return hunk.removed.filter((_, at) => likeness[at] === best).slice(0, 1);
}

function tokensIn(key: string): string[] {
  return key.trim().split(" ");
}

function wordsIn(key: string): Set<string> {
  return new Set(key.match(/[\p{L}\p{N}]+/gu));
}
