import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, posix } from "node:path";
import { autoName } from "../../../api/entry";
import { decodeText } from "../../../platform/decode-text";
import { causeOf, type Warning } from "../../../platform/errors";
import { contentHash } from "../../../platform/hashes";
import { OWNER_FOLDER } from "../../../platform/owner-only";
import { pacer } from "../../../platform/pace";
import { writeWhole } from "../../../platform/whole-file";
import { GENERATED_FOLDERS, isNoteFile, RETIRED_FOLDER } from "../../../workspace/memory-folder";
import { relinked } from "../../records/citations";
import { makeLocalFolder } from "../../store/folders";
import { ARCHIVIST_FILES, type Layout } from "../../store/layout";
import { fileLinesOf, filesUnder } from "../../store/memory-files";
import { isRetired } from "../../store/path-facts";
import type { Document } from "./document";
import type { Proposal } from "./inbox";
import { blockHash, merge, splitIntoBlocks, type DocumentContent } from "./merge";
import { PublisherState } from "./publisher-state";

/** A document that is made only if its `basis`, which stands for all that it draws on, has changed, or its file is gone. */
export interface Deferred {
  path: string;
  basis: string;
  make: () => Document;
}

const EMPTY = " empty";

/** Puts generated files on disk, and never over a person's edits. Only under the archivist's lock. */
export class Publisher {
  readonly written: string[] = [];
  readonly removed: string[] = [];
  readonly warnings: Warning[] = [];
  /** The paths of the files that are now in the generated folders. */
  private readonly existing: Set<string>;
  private readonly state: PublisherState;
  private isChanged = false;
  private readonly asRead = new Map<string, string | undefined>();
  private readonly changes: { path: string; text?: string; done?: () => void }[] = [];

  constructor(private readonly layout: Layout) {
    this.existing = pathsInGeneratedFolders(layout);
    this.state = PublisherState.read(layout.localFile(ARCHIVIST_FILES.generated));
  }

  /** The keys of the statements in this file that a person has changed or removed. */
  takenIn(name: string): Set<string> {
    const path = [name, autoName(name)].find((each) => this.existing.has(each) && this.state.has(this.layout.keyOf(each)));
    let taken = new Set<string>();
    if (path)
      this.guarded(
        path,
        () =>
          (taken = new Set(merge({ fields: [], blocks: [] }, this.read(path), this.state.get(this.layout.keyOf(path))).authorship.taken)),
      );
    return taken;
  }

  /** For a file in a generated folder, where people and agents may keep files of their own too. */
  owns(path: string): boolean {
    if (this.state.has(this.layout.keyOf(path)) && this.existing.has(path)) return true;
    return splitIntoBlocks(fileLinesOf(this.layout, path).join("\n")).isGenerated;
  }

  async publishDocuments(documents: (Document | Deferred)[]): Promise<void> {
    const [pace, current, known] = [pacer(), new Set<string>(), this.state.bases];
    const bases = (this.state.bases = {} as Record<string, string>);
    const changed = documents.filter((given) => {
      if (!("basis" in given)) return true;
      const key = this.layout.keyOf(given.path);
      const isThere = known[key] === given.basis && this.existing.has(given.path) && this.state.isWritten(key);
      if (!isThere && known[key] !== given.basis + EMPTY) return true;
      bases[key] = known[key];
      if (isThere) current.add(given.path);
      return false;
    });
    for (const given of changed) {
      await pace();
      const [key, basis] = [this.layout.keyOf(given.path), "basis" in given ? given.basis : undefined];
      const document = "make" in given ? given.make() : given;
      const note = (mark = ""): unknown => basis && ((bases[key] = basis + mark), (this.isChanged = true));
      if (document.isEmpty) note(EMPTY);
      else
        this.guarded(document.path, () => {
          // When someone else's file has the name, it stays wholly theirs.
          const path = this.isSomeoneElses(document.path) ? autoName(document.path) : document.path;
          const content = { fields: document.fields, blocks: document.blocks };
          if (!current.has(path) && !this.isSomeoneElses(path)) this.update(path, content, path === document.path ? note : undefined);
          current.add(path);
        });
    }
    this.isChanged ||= Object.keys(known).some((key) => !(key in bases));
    for (const path of [...this.existing].filter((each) => !current.has(each) && this.state.has(this.layout.keyOf(each)))) {
      this.guarded(path, () => this.withdraw(path));
    }
  }

  hasProposed(id: string): boolean {
    return id in this.state.proposals;
  }

  /** What has become of a proposed note. `path` is where the note with this id is now. */
  stateOf(id: string, path: string | undefined): "new" | "untouched" | "touched" | "deleted" {
    if (path === undefined) return this.hasProposed(id) ? "deleted" : "new";
    return this.existing.has(path) && this.state.proposals[id] === contentHash(this.read(path) ?? "") ? "untouched" : "touched";
  }

  /** `pathOf` finds a note by its id, wherever it has been moved. */
  publishProposals(proposals: Proposal[], notes: { pathOf: (id: string) => string | undefined }): void {
    for (const { id, path, text } of proposals) {
      const place = notes.pathOf(id);
      const state = this.stateOf(id, place);
      if (state === "new" && !this.existing.has(path)) this.propose(id, text, path);
      if (state !== "untouched" || !place) continue;
      const moves = isRetired(place) !== isRetired(path);
      if (moves || this.state.proposals[id] !== contentHash(text)) this.propose(id, text, moves ? path : place, place);
    }
    const proposed = new Set(proposals.map(({ id }) => id));
    for (const id of Object.keys(this.state.proposals).filter((each) => !proposed.has(each))) {
      const path = notes.pathOf(id);
      if (!path || this.stateOf(id, path) !== "untouched") continue;
      if (this.state.hasLessons) this.changes.push({ path, done: () => delete this.state.proposals[id] });
      else this.retireForGood(id, path);
    }
  }

  commit(): void {
    const save = (): void => this.state.save(this.layout.localFile(ARCHIVIST_FILES.generated));
    // First, so that after a crash our new wording is not taken for a person's.
    if (this.changes.length > 0) save();
    this.isChanged ||= this.changes.length > 0 || (this.warnings.length === 0 && !this.state.hasLessons);
    for (const { path, text, done } of this.changes) {
      this.guarded(path, () => {
        // Someone has saved the file since it was merged. The next run takes that in.
        if (this.asRead.get(path) !== this.read(path)) return;
        const file = this.fileOf(path);
        if (text === undefined) rmSync(file, { force: true });
        else this.write(file, text);
        (text === undefined ? this.removed : this.written).push(path);
        done?.();
      });
    }
    // Last, so that an upgrade that was cut short retires the rest, and does not remove them.
    if (this.warnings.length === 0) this.state.hasLessons = true;
    if (this.isChanged) save();
  }

  /** The old file goes only once the new one is there. */
  private propose(id: string, text: string, path: string, from = path): void {
    const done = (): void => {
      this.state.proposals[id] = contentHash(text);
      if (from !== path) this.changes.push({ path: from });
    };
    this.changes.push({ path, text, done });
  }

  /** For a note of release 0.1.0, which nothing proposes any more. It is no longer ours to change or remove. */
  private retireForGood(id: string, path: string): void {
    const to = this.layout.localPath(`${RETIRED_FOLDER}/${posix.basename(path)}`);
    const done = (): void => {
      delete this.state.proposals[id];
      this.changes.push({ path });
    };
    this.changes.push({ path: to, text: relinked(this.read(path) ?? "", path, to), done });
  }

  private update(path: string, content: DocumentContent, done?: () => unknown): void {
    const [key, input] = [this.layout.keyOf(path), contentHash(JSON.stringify(content))];
    const known = this.state.get(key);
    if (known?.input === input && this.existing.has(path)) return void done?.();
    const { text, authorship } = merge(content, this.read(path), known);
    const entry = { ...authorship, input: "" };
    this.state.set(key, entry);
    this.changes.push({ path, text, done: () => ((entry.input = input), done?.()) });
  }

  /** Our statements go. If a person has written in the file, it stays, with its headings. */
  private withdraw(path: string): void {
    const [known, current] = [this.state.get(this.layout.keyOf(path)), this.read(path)];
    if (!merge({ fields: [], blocks: [] }, current, known).hasTheirText) return void this.changes.push({ path });
    const texts = new Map(splitIntoBlocks(current ?? "").blocks.map((text) => [blockHash(text), text]));
    const headings = (known?.blocks ?? []).flatMap(([key, hash]) =>
      key.startsWith("#") && texts.has(hash) ? { key, text: texts.get(hash) as string } : [],
    );
    this.update(path, { fields: [], blocks: headings });
  }

  private isSomeoneElses(path: string): boolean {
    return !this.owns(path) && this.read(path) !== undefined;
  }

  private read(path: string): string | undefined {
    const file = this.fileOf(path);
    this.asRead.set(path, existsSync(file) ? decodeText(readFileSync(file)) : undefined);
    return this.asRead.get(path);
  }

  private write(file: string, text: string): void {
    makeLocalFolder(this.layout, this.layout.generatedFolderOf(file) ?? "digest");
    mkdirSync(dirname(file), OWNER_FOLDER);
    writeWhole(file, text, { durable: false });
  }

  private fileOf(path: string): string {
    const file = this.layout.fileOf(path);
    this.layout.assertOwn(file);
    return file;
  }

  private guarded(path: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      this.warnings.push({ path, kind: "inaccessible", message: `It cannot be written: ${causeOf(error).replace(/\.$/, "")}.` });
    }
  }
}

function pathsInGeneratedFolders(layout: Layout): Set<string> {
  const folders = GENERATED_FOLDERS.map((name) => layout.localDir(name)).filter((folder) => layout.contains(folder));
  return new Set(
    folders.flatMap((folder) => {
      const path = layout.pathOf(folder);
      return filesUnder(folder).flatMap((name) => (isNoteFile(name) ? `${path}/${name}` : []));
    }),
  );
}
