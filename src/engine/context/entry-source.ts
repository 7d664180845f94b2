import { withoutAuto, type Entry } from "../../api/entry";
import type { Catalog } from "../index/catalog";
import type { EntryStatus } from "../status/entry-status";
import type { MarkdownNotes } from "../status/markdown-notes";
import type { Layout } from "../store/layout";
import { withinSession } from "../store/path-facts";

/** The memory's files, from the index or, when that cannot answer, from the disk. */
export interface EntrySource {
  paths: string[];
  /** In order, without the forgotten ones. */
  entriesOf(path: string): Entry[];
  timeOf(path: string): number;
  /** Whose file it is, in any case of letters. The index decodes no entry for it. */
  agentOf(path: string): string | undefined;
  /** What people have pinned. Only the index knows. */
  pinned(): Entry[];
}

export function entriesInIndex(catalog: Catalog, entryStatus: EntryStatus): EntrySource {
  return {
    paths: [...catalog.records.keys()].sort(),
    entriesOf: (path) => entryStatus.visibleIn(path),
    agentOf(path) {
      const { table } = catalog.collection;
      const slot = table.slotsOf(path).at(0);
      return slot === undefined ? undefined : table.labelOf(table.columns.agent[slot]);
    },
    pinned() {
      const { pins } = entryStatus.current();
      return [...new Set(pins.values())].sort().flatMap((path) => entryStatus.visibleIn(path).filter(({ id }) => pins.has(id)));
    },
    timeOf: (path) => Date.parse(catalog.records.get(path)?.timestamp ?? "") || 0,
  };
}

export function entriesOnDisk(notes: MarkdownNotes): EntrySource {
  return {
    paths: [...notes.files.keys()].sort(),
    entriesOf: (path) => notes.read(path)?.entries ?? [],
    agentOf: (path) => notes.read(path)?.entries.at(0)?.agent,
    pinned: () => [],
    timeOf: (path) => Date.parse(notes.read(path)?.facts.timestamp ?? "") || 0,
  };
}

/** Tests whether a path is one of these files, or in one of these folders, of the memory folder or of a session's folder in it. */
export function among(names: string[], layout: Layout): (path: string) => boolean {
  const roots = [layout.folder, layout.pathOf(layout.localMemoryDir)].map((root) => `${root}/`);
  return (path) => {
    const root = roots.find((each) => path.startsWith(each));
    const own = path.slice(root?.length).toLowerCase();
    const forms = [own, withoutAuto(withinSession(own))];
    return names.some((name) => name === "" || forms.some((form) => form === name || form.startsWith(`${name}/`)));
  };
}
