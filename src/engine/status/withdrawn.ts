import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import type { Catalog } from "../index/catalog";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import { readPortable, writePortable } from "../store/portable-json";
import { echoesOf } from "./echoes";
import type { EntryStatus } from "./entry-status";
import { SharedNotes } from "./shared-notes";

/** What must not be quoted from the records. It is plain data, so that a hook can have it with no index. */
export interface Withdrawn {
  /** Forgotten or corrected. An open record's lines may move, so each has its event's heading too. */
  entries: (Source & { title: string })[];
  /** The lines behind each note or insight that was forgotten, corrected, reworded or deleted, which would bring it back. */
  behindNotes: Source[];
  /** Those behind a lesson that was only retired. They are no knowledge any more, but still say what happened. */
  behindRetired: Source[];
  /** The person's rules in their own words, live or not. Only the lesson's note speaks for one. */
  rules: string[];
  /** Of digests and insights. */
  statements: string[];
}

/** The notes must be current. */
export function withdrawnIn({ layout, catalog, entryStatus }: { layout: Layout; catalog: Catalog; entryStatus: EntryStatus }): Withdrawn {
  const shared = new SharedNotes(layout);
  // A link to a whole record says nothing of any one message in it.
  const sourcesOf = (entries: Entry[]): Source[] =>
    entries.flatMap((entry) => shared.sourcesOf(entry)).filter(({ endLine }) => endLine < Infinity);
  const spent = catalog.lessons().filter((entry) => !entryStatus.isCurrent(entry));
  const echoes = spent.flatMap((entry) => {
    const { origin, quote } = catalog.records.get(entry.path)?.lesson ?? {};
    // One that another lesson replaced may only have been taken into it, so its echoes go by what was overruled.
    const hasEnded = origin === "person" && quote && !entryStatus.current().successors.has(entry.id);
    return hasEnded ? sourcesOf([entry]).flatMap((said) => echoesOf(quote, said, catalog).map(({ lines }) => lines)) : [];
  });
  const deleted = Object.entries(savedSources(layout)).flatMap(([id, sources]) =>
    catalog.ownerOf(id) || shared.wasSharedOnAnotherBranch(id) || !Array.isArray(sources) ? [] : sources,
  );
  return {
    entries: entryStatus.unquotable().map(({ path, startLine, endLine, title }) => ({ path, startLine, endLine, title })),
    behindNotes: [
      ...sourcesOf(entryStatus.forgottenEntries()),
      ...deleted.flatMap((said) => [said, ...echoesOf(undefined, said, catalog).map(({ lines }) => lines)]),
      ...echoes,
      ...entryStatus.overruledLines(),
    ],
    behindRetired: sourcesOf(spent),
    rules: [...catalog.records.values()].flatMap(({ lesson }) => (lesson?.origin === "person" && lesson.quote) || []),
    statements: entryStatus.withdrawnStatements(),
  };
}

/** For the lessons whose notes we wrote, since a note that is deleted takes its links with it. Only under the archivist's lock. */
export function saveLessonSources(layout: Layout, lessons: { id: string; sources: Source[] }[]): void {
  const byId = Object.fromEntries(lessons.map(({ id, sources }) => [id, sources]));
  if (JSON.stringify(byId) !== JSON.stringify(savedSources(layout))) writePortable(layout, [ARCHIVIST_FILES.lessonSources], byId);
}

function savedSources(layout: Layout): Record<string, Source[]> {
  return readPortable<Record<string, Source[]>>(layout, ARCHIVIST_FILES.lessonSources) ?? {};
}
