import { posix } from "node:path";
import { changedLines, isNumbered } from "../../platform/diff-format";
import { groupBy } from "../../platform/grouping";
import { REMOVERS } from "../../platform/programs";
import type { Happening } from "../analysis/happenings";
import { fittedDiff } from "../records/diffs";
import { isCommitEvent } from "../records/event-kinds";
import { netHunks } from "../records/net-diff";
import { isWorded, withoutLayout } from "../text/code-line";
import type { Edit } from "./episodes";

/** How one file differs between two moments. */
export interface NetChange {
  path: string;
  edits: Edit[];
  /** Empty if an edit came without its diff, or the edits do not fit together. */
  diff: string;
  /** Only spaces, quotes and the like have changed. */
  isCosmetic: boolean;
}

/** The edits that were made in one checkout and not thrown away, and the commands that threw the others away. */
export function standingEdits(happenings: Happening[], checkout: string): { edits: Edit[]; undoing: Set<Happening> } {
  let [edits, committed] = [[] as Edit[], new Set<Edit>()];
  const [gone, undoing] = [new Map<string, Edit[]>(), new Set<Happening>()];
  const drop = (edit: Edit): void => void gone.set(edit.path, [...(gone.get(edit.path) ?? []), edit]);
  // Git's own event comes before the command that asked for it, and leaves that nothing to undo.
  let isUndoneByGit = false;
  for (const happening of happenings) {
    const { event, discards = [], removes = [] } = happening;
    if (event.type === "file") {
      const dropped = gone.get(event.path) ?? [];
      if (happening.checkout !== checkout) drop(event);
      // A watcher reports git's putting a file back as one more edit.
      else if (dropped.length > 0 && event.diff !== "" && netHunks([...dropped, event].map(({ diff }) => diff))?.length === 0)
        gone.delete(event.path);
      else edits.push(event);
    }
    if (happening.checkout !== checkout) continue;
    const removed = (happening.attempt?.parts ?? [])
      .filter(({ invocation }) => REMOVERS.has(invocation.program))
      .flatMap(({ invocation, folder }) => invocation.args.map((arg) => posix.join(folder, arg)))
      .concat(removes);
    if (discards.length + removed.length > 0) {
      const created = new Set(edits.filter(({ change }) => change === "created").map(({ path }) => path));
      // Putting files back leaves a new one alone.
      const isUndone = (edit: Edit): boolean =>
        !committed.has(edit) && (created.has(edit.path) ? removed : discards).some((path) => isNamedBy(edit.path, path));
      const undone = edits.filter(isUndone);
      edits = edits.filter((edit) => !undone.includes(edit));
      undone.forEach(drop);
      if (undone.length > 0 || (isUndoneByGit && discards.length > 0)) undoing.add(happening);
      isUndoneByGit = event.type === "git" && undone.length > 0;
    }
    if (isCommitEvent(event)) committed = new Set(edits);
  }
  return { edits, undoing };
}

/** Without the files that ended as they began. `keepsLayout` keeps the hunks that a formatter could have made. */
export function netChanges(edits: Edit[], keepsLayout: boolean): NetChange[] {
  return Array.from(
    groupBy(edits, ({ path }) => path),
    ([path, all]): NetChange[] => {
      const last = all[all.length - 1];
      if (last.change === "deleted" && all[0].change === "created") return [];
      // A file that is written whole owes nothing to the edits before.
      const start = all.findLastIndex(({ change, diff }) => change === "created" && !/^[- ]/m.test(diff));
      const diffs = all.slice(Math.max(start, 0)).map(({ diff }) => diff);
      const hunks = diffs.includes("") ? undefined : netHunks(diffs);
      if (!hunks) return [{ path, edits: all, diff: "", isCosmetic: false }];
      if (hunks.length === 0) return [];
      const real = hunks.filter((hunk) => !isCosmetic(hunk, path));
      const shown = keepsLayout || real.length === 0 ? hunks : real;
      const diff = diffs.length === 1 && shown.length === hunks.length ? diffs[0] : fittedDiff(shown, diffs);
      return [{ path, edits: all, diff, isCosmetic: real.length === 0 }];
    },
  ).flat();
}

/** Whether an edit takes away a line that earlier ones added, or puts back one that they took away. */
export function rewrites(edit: Edit, earlier: Edit[]): boolean {
  const own = earlier.filter(({ path }) => path === edit.path);
  if (own.length === 0 || edit.change !== "edited") return own.length > 0 && edit.change !== "renamed";
  const lines = (diff: string, sign: "+" | "-"): string[] => changedLines(diff, sign).filter(isWorded).map(withoutLayout);
  const opposes = (sign: "+" | "-", other: "+" | "-"): boolean =>
    lines(edit.diff, sign).some((line) => own.some(({ diff }) => lines(diff, other).includes(line) && !lines(diff, sign).includes(line)));
  const diffs = [...own, edit].map(({ diff }) => diff);
  const isJoined = (): boolean => (netHunks(diffs)?.length ?? 0) <= (netHunks(diffs.slice(0, -1))?.length ?? 0);
  return opposes("-", "+") || (edit.diff !== "" && (opposes("+", "-") || !isNumbered(edit.diff)) && isJoined());
}

export function isCosmetic(diff: string, path: string): boolean {
  const [removed, added] = (["-", "+"] as const).map((sign) => changedLines(diff, sign));
  const indents = (lines: string[]): string => lines.map((line) => line.search(/\S/)).join();
  // There, indentation is meaning.
  if (/\.(?:py|ya?ml)$|Makefile$/.test(path) && removed.length === added.length && indents(removed) !== indents(added)) return false;
  // A line that only moves is the same text too, and may be the whole cure.
  return removed.join("\n") !== added.join("\n") && withoutLayout(removed.join("")) === withoutLayout(added.join(""));
}

/** By an operand of `rm` or of git, where `*` may cross folders, as it does not in our globs. */
function isNamedBy(path: string, given: string): boolean {
  const [folder, ...rest] = given.replace(/\/$/, "").split("*");
  if (rest.length > 0) return path.startsWith(folder) && path.endsWith(rest[rest.length - 1]);
  return folder === "." || path === folder || path.startsWith(`${folder}/`) || (folder.startsWith("/") && folder.endsWith(`/${path}`));
}
