import type { AnchoredNote, CodePlace, LostPlace } from "../../api/anchors";
import type { Entry } from "../../api/entry";
import { compareText } from "../../platform/strings";
import { coversAny } from "../store/listed-files";
import { pathFactsOf } from "../store/path-facts";
import { definitionsIn } from "./definitions";
import { Inspection, type AnchorServices, type Tie } from "./inspection";
import { namedPaths, type NamedPath } from "./named-paths";

/** Which code the notes are about, and whether it has changed. */
export class Anchors {
  /** Entries whose baselines have been taken. */
  private readonly seen = new WeakSet<Entry>();

  constructor(private readonly services: AnchorServices) {}

  /** A look at the code as it is now, good for one call. */
  inspect(): Inspection {
    return new Inspection(this.services);
  }

  async notesOn({ file, text }: { file: string; text?: string }): Promise<AnchoredNote[]> {
    const wanted = this.services.layout.normalised(file);
    const inspection = this.inspect();
    const { files, sightings } = inspection;
    if (text !== undefined && files.has(wanted)) files.assume(wanted, text);
    const notes: AnchoredNote[] = [];
    for (const { entry, named } of currentNotes(this.services, inspection)) {
      // A file that is missing may have become this one. While the user types, only renames already known count.
      const possible = named.filter(
        ({ path }) => path === wanted || (text === undefined && !files.has(path)) || sightings.laterNames(path).includes(wanted),
      );
      // Opening any file starts the watch on all of them.
      const isNew = text === undefined && !this.seen.has(entry);
      if (isNew) this.seen.add(entry);
      const tie = (await inspection.tiesOf(entry, isNew ? named : possible)).find((each) => (each.file ?? each.path) === wanted);
      if (!tie) continue;
      const { symbol, lines, lostNear, path } = tie;
      notes.push({ entry, symbol, lines, lostNear, earlierName: path === wanted ? undefined : path });
    }
    // Unsaved text is no baseline.
    if (text === undefined) await sightings.saveIfPossible();
    return notes.sort((one, other) => (one.lines?.startLine ?? 0) - (other.lines?.startLine ?? 0) || newestFirst(one.entry, other.entry));
  }

  /** Those that list a folder or a glob that has the file. They are tied to no code, so they get no lens and never go stale. */
  async notesCovering(file: string): Promise<Entry[]> {
    const covering: Entry[] = [];
    for (const { entry, named } of currentNotes(this.services, this.inspect())) {
      const wider = named.flatMap(({ path, listed }) => (listed && path !== file ? path : []));
      if (await coversAny(wider, [file])) covering.push(entry);
    }
    return covering.sort(newestFirst);
  }

  async staleNotes(): Promise<Entry[]> {
    const inspection = this.inspect();
    const stale: Entry[] = [];
    for (const { entry, named } of currentNotes(this.services, inspection))
      if (reasonOf(await inspection.tiesOf(entry, named))) stale.push(entry);
    await inspection.sightings.saveIfPossible();
    return stale.sort(newestFirst);
  }

  /** By entry id. Only notes go stale: a record stays true of its own time. */
  async staleReasons(entries: Entry[]): Promise<Map<string, string>> {
    const inspection = this.inspect();
    const reasons = new Map<string, string>();
    for (const entry of entries.filter(({ layer }) => layer === "note")) {
      const reason = reasonOf(await inspection.tiesOf(entry));
      if (reason) reasons.set(entry.id, reason);
    }
    await inspection.sightings.saveIfPossible();
    return reasons;
  }

  async renamed(renames: { from: string; to: string }[]): Promise<void> {
    const inspection = this.inspect();
    const { files, sightings } = inspection;
    // The old name has already left the disk.
    for (const { from } of renames) files.allow(this.services.layout.normalised(from));
    const paths = new Set(currentNotes(this.services, inspection).flatMap(({ named }) => named.map(({ path }) => path)));
    for (const rename of renames) {
      const [from, to] = [this.services.layout.normalised(rename.from), this.services.layout.normalised(rename.to)];
      for (const path of paths) {
        const newName = [...sightings.laterNames(path), path]
          .flatMap((name) => (name === from || name.startsWith(`${from}/`) ? to + name.slice(from.length) : []))
          .find((name) => files.has(name));
        if (newName) sightings.addName(path, newName);
      }
    }
    if (this.services.layout.isStarted) await sightings.save();
  }

  async lostPlace(entry: Entry): Promise<LostPlace | undefined> {
    const inspection = this.inspect();
    const { file, symbol, lostNear } = (await inspection.tiesOf(entry)).find((tie) => tie.lostNear) ?? {};
    const code = file && inspection.files.code(file);
    if (!file || !code || !lostNear) return undefined;
    const choices = definitionsIn(code)
      .filter((each) => this.services.redact(each.symbol) === each.symbol)
      .map((each) => ({ file, symbol: each.symbol, startLine: each.startLine, endLine: each.endLine }));
    const distance = ({ startLine }: CodePlace): number => Math.abs(startLine - lostNear);
    return { file, symbol, choices: choices.sort((one, other) => distance(one) - distance(other)) };
  }

  /** Where a note's code is now, for a correction to take over. What is gone is left behind. */
  async placeOfNote(entry: Entry): Promise<{ files: string[]; anchor?: CodePlace }> {
    const ties = await this.inspect().tiesOf(entry);
    const { file, symbol, lines } = ties.find((tie) => tie.lines) ?? {};
    const unwatched = namedPaths(entry, this.services.layout).filter(
      ({ path, listed }) => listed && !ties.some((tie) => tie.path === path),
    );
    return {
      files: [...ties.flatMap((tie) => tie.file ?? []), ...unwatched.map(({ path }) => path)],
      anchor: file && lines ? { file, symbol, ...lines } : undefined,
    };
  }
}

function reasonOf(ties: Tie[]): string | undefined {
  return ties.find(({ reason }) => reason)?.reason;
}

function newestFirst(one: Entry, other: Entry): number {
  return compareText(other.timestamp, one.timestamp) || compareText(one.path, other.path) || one.position - other.position;
}

interface Naming {
  entry: Entry;
  named: NamedPath[];
}

/** By a note's record, which is replaced whenever its file changes. A large memory has tens of thousands of path-like words, and few are plausible. */
const known = new WeakMap<object, { all: Naming[]; stamp: string; plausible: Naming[] }>();

/** The entries that may name a file, and are neither forgotten nor replaced. A note's `files` go with the first of its entries. */
function currentNotes({ catalog, layout, isCurrent }: AnchorServices, inspection: Inspection): Naming[] {
  const stamp = inspection.stamp();
  const current: Naming[] = [];
  for (const [path, record] of catalog.records) {
    if (record.isDoc || pathFactsOf(path).layer !== "note") continue;
    let namings = known.get(record);
    if (namings?.stamp !== stamp) {
      const all =
        namings?.all ??
        catalog
          .entriesOf(path)
          .map(({ entry }) => ({ entry, named: namedPaths(entry, layout) }))
          .filter(namesAny);
      const plausible = all
        .map(({ entry, named }) => ({ entry, named: named.filter((each) => inspection.isPlausible(entry, each)) }))
        .filter(namesAny);
      known.set(record, (namings = { all, stamp, plausible }));
    }
    namings.plausible
      .filter(({ entry }) => isCurrent(entry))
      .forEach(({ entry, named }, at) => current.push({ entry, named: at === 0 ? named : named.filter(({ listed }) => !listed) }));
  }
  return current;
}

function namesAny({ named }: Naming): boolean {
  return named.length > 0;
}
