import { hunksOf, isHeader, isNumbered, isOmission } from "../../platform/diff-format";
import { isWorded, lineKeyOf } from "../text/code-line";

/** A run of lines as it was and as it is. */
interface Hunk {
  header: string;
  before: string[];
  after: string[];
}

/**
 * The hunks of one file's edits in a row, as if they were one edit. Records hold no whole files, so hunks are joined where their lines agree.
 * Gives nothing if one edit changes the lines of another and they do not fit together.
 */
export function netHunks(diffs: string[]): string[] | undefined {
  let net: Hunk[] = [];
  for (const diff of diffs) {
    // Within one edit, a line that is added here and removed there was moved.
    const apart: Hunk[] = [];
    for (const hunk of hunksOf(diff).filter(Boolean).map(parseHunk)) {
      const places = net.flatMap((earlier, at) => (join(earlier, hunk) ? [at] : []));
      // The same lines were written in several places, or this hunk spans several.
      let joined = hunk;
      const used = places.filter((at) => {
        const wider = join(net[at], joined);
        joined = wider ?? joined;
        return wider;
      });
      if (net.some((earlier, at) => !used.includes(at) && clashes(earlier, joined))) return undefined;
      if (used.length === 0) apart.push(hunk);
      else net = net.flatMap((each, at) => (at === used[0] ? [joined] : used.includes(at) ? [] : [each]));
    }
    net.push(...apart);
  }
  return net.flatMap((hunk) => {
    const lines = linesOf(hunk);
    return lines.some((line) => line[0] !== " ") ? [hunk.header, ...lines].filter(Boolean).join("\n") : [];
  });
}

function parseHunk(text: string): Hunk {
  const all = text.split("\n").filter((line) => !isOmission(line));
  const [header, ...lines] = isHeader(all[0] ?? "") ? all : ["", ...all];
  const without = (sign: string): string[] => lines.flatMap((line) => (line[0] === sign ? [] : line.slice(1)));
  return { header, before: without("+"), after: without("-") };
}

const only = (these: string[], others: string[]): string[] => these.filter((line) => !others.includes(line));
const hasContext = ({ before, after }: Hunk): boolean => before.some((line) => after.includes(line));

/** Lays what `later` found over what `earlier` left. They must agree wherever they overlap, and on a line that one of them changed. */
function join(earlier: Hunk, later: Hunk): Hunk | undefined {
  const [left, found] = [earlier.after, later.before];
  const changed = new Set([...only(left, earlier.before), ...only(found, later.after)].filter(isWorded));
  // The counts in a header would no longer be true.
  const header = earlier.header.replace(/,\d+/g, "");
  if (left.join("\n") === found.join("\n") && (left.length > 0 || earlier.before.join("\n") === later.after.join("\n")))
    return { header, before: earlier.before, after: later.after };
  let best: { shift: number; size: number } | undefined;
  for (let shift = 1 - found.length; shift < left.length; shift++) {
    const overlap = found.slice(Math.max(-shift, 0), left.length - shift);
    const agrees = overlap.every((line, at) => line === left[Math.max(shift, 0) + at]);
    if (agrees && overlap.some((line) => changed.has(line)) && overlap.length > (best?.size ?? 0)) best = { shift, size: overlap.length };
  }
  if (best) {
    const { shift } = best;
    return {
      header,
      before: [...found.slice(0, Math.max(-shift, 0)), ...earlier.before, ...found.slice(left.length - shift)],
      after: [...left.slice(0, Math.max(shift, 0)), ...later.after, ...left.slice(shift + found.length)],
    };
  }
  // Some agents report only the piece of a line that they replaced.
  const isPiece = found.length === 1 && !isNumbered(later.header) && found[0].trim().length > 3;
  const holders = isPiece ? only(left, earlier.before).filter((line) => line.includes(found[0])) : [];
  if (holders.length !== 1) return undefined;
  const after = left.flatMap((line) => (line === holders[0] ? line.replace(found[0], () => later.after.join("\n")).split("\n") : line));
  return { header, before: earlier.before, after };
}

/** With unchanged lines around both, hunks that do not fit are in two places. Without, nobody can tell. */
function clashes(earlier: Hunk, later: Hunk): boolean {
  const added = only(earlier.after, earlier.before).filter(isWorded);
  const removed = only(later.before, later.after);
  // A formatter that no one reported has been over the line.
  if (only(removed, added).some((line) => added.some((each) => lineKeyOf(each) === lineKeyOf(line) && each.trim() !== line.trim())))
    return true;
  return !(hasContext(earlier) && hasContext(later)) && removed.some((line) => added.includes(line));
}

/** By the longest common subsequence. A recorded hunk has at most a few dozen lines. */
function linesOf({ before, after }: Hunk): string[] {
  const common = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let old = before.length - 1; old >= 0; old--)
    for (let fresh = after.length - 1; fresh >= 0; fresh--)
      common[old][fresh] =
        before[old] === after[fresh] ? common[old + 1][fresh + 1] + 1 : Math.max(common[old + 1][fresh], common[old][fresh + 1]);
  const lines: string[] = [];
  for (let [old, fresh] = [0, 0]; old < before.length || fresh < after.length;) {
    if (before[old] === after[fresh]) {
      lines.push(` ${before[old++]}`);
      fresh++;
    } else if (old < before.length && (fresh === after.length || common[old + 1][fresh] >= common[old][fresh + 1]))
      lines.push(`-${before[old++]}`);
    else lines.push(`+${after[fresh++]}`);
  }
  return lines;
}
