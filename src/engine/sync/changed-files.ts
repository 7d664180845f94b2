import { causeOf, type Warning } from "../../platform/errors";
import type { Catalog } from "../index/catalog";
import type { Layout } from "../store/layout";
import { lookAgain, type NoteFile } from "../store/scan";
import { NoteWatcher, type WatchOptions } from "../store/watcher";

export type Watched = Pick<WatchOptions, "sources" | "others">;

/** Which files may have changed since the last look. */
export class ChangedFiles {
  any = true;
  /** Set when the watcher has failed. */
  warnings: Warning[] = [];
  /** It learns what to watch from each look at all files. */
  watcher?: NoteWatcher;
  /** Nothing when it may be any of them. */
  private named?: Set<string>;
  private unread?: { version: number; paths: string[] };

  constructor(private readonly services: { layout: Layout; catalog: Catalog }) {}

  watch(what: Watched, onChange: (file?: string) => void): void {
    const { layout } = this.services;
    const onError = (error: unknown): void => {
      this.any = true;
      this.warnings = [{ path: layout.folder, message: `Changes are not followed, so each search looks at the files: ${causeOf(error)}.` }];
    };
    this.watcher = new NoteWatcher({ ...what, layout, onChange, onError });
    onChange();
  }

  add(file?: string): void {
    this.any = true;
    this.named = file === undefined ? undefined : this.named?.add(file);
  }

  /** Whether a look at the named files would have nothing to read. */
  isQuiet(): boolean {
    return !this.any && this.named?.size === 0 && this.worthRetrying().length === 0;
  }

  /** Begins a look. Gives the notes to read if the watcher can be trusted to have named them all, and otherwise nothing. */
  take(trusting: boolean): NoteFile[] | undefined {
    this.any = this.warnings.length > 0;
    const only = trusting && !this.any ? this.editedNotes() : undefined;
    this.named = new Set();
    return only;
  }

  /** What kept these from being read may pass with no change to the file. */
  private worthRetrying(): string[] {
    const { version, records } = this.services.catalog;
    if (this.unread?.version !== version)
      this.unread = { version, paths: [...records.values()].flatMap(({ path, unread, ctime }) => (unread && ctime === 0 ? path : [])) };
    return this.unread.paths;
  }

  /** Nothing when a file has come or gone, or when a copy of a note is waiting for an edit to free its id. */
  private editedNotes(): NoteFile[] | undefined {
    const { layout, catalog } = this.services;
    if (!this.named || [...catalog.records.values()].some(({ wantedId }) => wantedId)) return undefined;
    const paths = new Set([...Array.from(this.named, (file) => layout.pathOf(file)), ...this.worthRetrying()]);
    const notes = Array.from(paths, (path) => {
      const record = catalog.records.get(path);
      const file = record && lookAgain(layout, path);
      return file && { ...file, isDoc: record.isDoc };
    });
    return notes.every((note) => typeof note === "object") ? notes : undefined;
  }
}
