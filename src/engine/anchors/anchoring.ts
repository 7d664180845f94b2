import type { AnchoredNote, CodePlace } from "../core/anchor-api";
import type { Entry } from "../core/entry";
import { compareText } from "../core/strings";
import { currentNotes } from "./current-notes";
import { Inspection, type AnchorParts, type Tie } from "./inspection";
import { namedPaths } from "./named-paths";

/** Entries whose baselines have been taken. */
const seen = new WeakSet<Entry>();

export async function notesOn({ file, text }: { file: string; text?: string }, parts: AnchorParts): Promise<AnchoredNote[]> {
  const wanted = parts.layout.normalised(file);
  const inspection = new Inspection(parts);
  const { files, sightings } = inspection;
  if (text !== undefined && files.has(wanted)) files.assume(wanted, text);
  const notes: AnchoredNote[] = [];
  for (const { entry, named } of currentNotes(parts, inspection)) {
    // A file that is missing may have become this one. While the user types, only renames already known count.
    const possible = named.filter(
      ({ path }) => path === wanted || (text === undefined && !files.has(path)) || sightings.laterNames(path).includes(wanted),
    );
    // Opening any file starts the watch on all of them.
    const isNew = text === undefined && !seen.has(entry);
    if (isNew) seen.add(entry);
    const tie = (await inspection.tiesOf(entry, isNew ? named : possible)).find((each) => (each.file ?? each.path) === wanted);
    if (tie) notes.push({ entry, symbol: tie.symbol, lines: tie.lines, earlierName: tie.path === wanted ? undefined : tie.path });
  }
  // Unsaved text is no baseline.
  if (text === undefined) await sightings.saveIfPossible();
  return notes.sort((one, other) => (one.lines?.startLine ?? 0) - (other.lines?.startLine ?? 0) || newestFirst(one.entry, other.entry));
}

export async function staleNotes(parts: AnchorParts): Promise<Entry[]> {
  const inspection = new Inspection(parts);
  const stale: Entry[] = [];
  for (const { entry, named } of currentNotes(parts, inspection)) if (reasonOf(await inspection.tiesOf(entry, named))) stale.push(entry);
  await inspection.sightings.saveIfPossible();
  return stale.sort(newestFirst);
}

/** By entry id. */
export async function staleReasons(entries: Entry[], parts: AnchorParts): Promise<Map<string, string>> {
  const inspection = new Inspection(parts);
  const reasons = new Map<string, string>();
  for (const entry of entries) {
    const reason = reasonOf(await inspection.tiesOf(entry));
    if (reason) reasons.set(entry.id, reason);
  }
  await inspection.sightings.saveIfPossible();
  return reasons;
}

export async function confirm(id: string, parts: AnchorParts): Promise<{ id: string; path: string }> {
  return (await import("./confirm")).confirmNote(id, parts);
}

export async function renamed(renames: { from: string; to: string }[], parts: AnchorParts): Promise<void> {
  const inspection = new Inspection(parts);
  const { files, sightings } = inspection;
  // The old name has already left the disk.
  for (const { from } of renames) files.allow(parts.layout.normalised(from));
  const paths = new Set(currentNotes(parts, inspection).flatMap(({ named }) => named.map(({ path }) => path)));
  for (const rename of renames) {
    const [from, to] = [parts.layout.normalised(rename.from), parts.layout.normalised(rename.to)];
    for (const path of paths) {
      const newName = [...sightings.laterNames(path), path]
        .flatMap((name) => (name === from || name.startsWith(`${from}/`) ? to + name.slice(from.length) : []))
        .find((name) => files.has(name));
      if (newName) sightings.addName(path, newName);
    }
  }
  if (parts.upkeep.started) await sightings.save();
}

/** Where a note's code is now, for a correction to take over. What is gone is left behind. */
export async function placeOfNote(entry: Entry, parts: AnchorParts): Promise<{ files: string[]; anchor?: CodePlace }> {
  const ties = await new Inspection(parts).tiesOf(entry);
  const { file, symbol, lines } = ties.find((tie) => tie.lines) ?? {};
  const unwatched = namedPaths(entry, parts.layout).filter(({ path, listed }) => listed && !ties.some((tie) => tie.path === path));
  return {
    files: [...ties.flatMap((tie) => tie.file ?? []), ...unwatched.map(({ path }) => path)],
    anchor: file && lines ? { file, symbol, ...lines } : undefined,
  };
}

function reasonOf(ties: Tie[]): string | undefined {
  return ties.find(({ reason }) => reason)?.reason;
}

function newestFirst(one: Entry, other: Entry): number {
  return compareText(other.timestamp, one.timestamp) || compareText(one.path, other.path) || one.position - other.position;
}
