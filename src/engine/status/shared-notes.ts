import { existsSync } from "node:fs";
import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { contentHash } from "../../platform/hashes";
import { withLockSync } from "../../platform/lock";
import { once } from "../../platform/once";
import { currentBranch } from "../../workspace/git";
import { citationsOf, overlapsAny, sourceOf } from "../records/citations";
import { cameThroughGitCached } from "../store/came-through-git";
import { makeLocalFolder } from "../store/folders";
import type { Layout } from "../store/layout";
import { readPortable, writePortable } from "../store/portable-json";

export const SHARED_FILE = "shared.json";

/** By a note's id. `branch` is a hash, so that no recorded words are here. */
type Saved = Record<string, { sources?: Source[]; branch?: string } | undefined>;

/** What this clone knows of the notes that were shared from it, and git must not: where each came from. */
export class SharedNotes {
  private readonly saved = once(() => this.read());
  private readonly branch = once(() => contentHash(currentBranch(this.layout.workspace) ?? ""));
  private readonly trackedTest = once(() => cameThroughGitCached(this.layout));

  constructor(private readonly layout: Layout) {}

  /** Every change to the file goes through here. */
  static locked(layout: Layout, write: () => void): void {
    withLockSync(layout.localFile("shared.lock"), write);
  }

  add(id: string, sources: Source[]): void {
    makeLocalFolder(this.layout);
    SharedNotes.locked(this.layout, () => {
      const all = { ...this.read(), [id]: { sources, branch: this.branch() } };
      writePortable(this.layout, [SHARED_FILE], all, { durable: true });
    });
  }

  /** Those that it linked to before it was shared, and any that it still does. */
  sourcesOf(entry: Entry): Source[] {
    const kept = this.saved()[entry.id]?.sources;
    return [...(Array.isArray(kept) ? kept : []), ...citationsOf(entry)];
  }

  cites(entry: Entry, lines: Source[]): boolean {
    return this.sourcesOf(entry).some((cited) => overlapsAny(cited, lines));
  }

  /** A digest or an insight may also rest on a note. A note's links to other notes are only links. */
  linesBelow(entry: Entry): Source[] {
    return entry.sourceType === "summary" ? entry.links.flatMap((link) => sourceOf(entry.path, link) ?? []) : this.sourcesOf(entry);
  }

  /** For a lesson: it came through git, and was not learnt in this clone. */
  isTeams(entry: Entry): boolean {
    const { layout } = this;
    const isHere = ({ path }: Source): boolean =>
      layout.localFolderOf(path) !== undefined && existsSync(layout.fileOf(path)) && !this.trackedTest()(path);
    if (this.saved()[entry.id] || citationsOf(entry).some(isHere)) return false;
    return !layout.localFolderOf(entry.path) || this.trackedTest()(entry.path);
  }

  /** If so, nobody need have deleted a note that is missing here. */
  wasSharedOnAnotherBranch(id: string): boolean {
    const shared = this.saved()[id];
    return shared !== undefined && shared.branch !== this.branch();
  }

  /** A copy that came through git could pass anyone's lesson off as the person's own. */
  private read(): Saved {
    const { layout } = this;
    const saved = readPortable<Saved>(layout, SHARED_FILE);
    return saved && !this.trackedTest()(layout.pathOf(layout.localFile(SHARED_FILE))) ? saved : {};
  }
}
