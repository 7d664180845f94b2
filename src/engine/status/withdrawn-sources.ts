import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import type { Catalog } from "../index/catalog";
import { isWholeFile } from "../records/citations";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import { readPortable, writePortable } from "../store/portable-json";
import { isCurrentIn, type Resolved } from "./resolve-decisions";
import { saidBack } from "./said-back";
import { SharedNotes } from "./shared-notes";
import type { Withdrawn } from "./withdrawn";

/** The lines behind each note that was forgotten or deleted, and each lesson that was retired. */
export function sourcesOfEndedNotes(
  forgotten: Entry[],
  { layout, catalog, resolved }: { layout: Layout; catalog: Catalog; resolved: Resolved },
): Withdrawn["sources"] {
  const shared = new SharedNotes(layout);
  // A link to a whole record says nothing of any one message in it.
  const sourcesOf = (entries: Entry[]): Source[] =>
    entries.flatMap((entry) => shared.sourcesOf(entry)).filter((cited) => !isWholeFile(cited));
  const retired = catalog.lessons().filter((entry) => !isCurrentIn(resolved, entry));
  const replies = retired.flatMap((entry) => {
    const { origin, quote } = catalog.records.get(entry.path)?.lesson ?? {};
    // One that another lesson replaced may only have been taken into it, so the replies that say it back go by what was overruled.
    const hasEnded = origin === "person" && quote && !resolved.successors.has(entry.id);
    return hasEnded ? sourcesOf([entry]).flatMap((said) => saidBack(quote, said, catalog).map(({ lines }) => lines)) : [];
  });
  const deleted = Object.entries(savedSources(layout)).flatMap(([id, sources]) =>
    catalog.ownerOf(id) || shared.wasSharedOnAnotherBranch(id) || !Array.isArray(sources) ? [] : sources,
  );
  return [
    ...sourcesOf(forgotten),
    ...deleted.flatMap((said) => [said, ...saidBack(undefined, said, catalog).map(({ lines }) => lines)]),
    ...replies,
    ...sourcesOf(retired).map((lines) => ({ ...lines, isOnlyRetired: true as const })),
  ];
}

/** For the lessons whose notes we wrote, since a note that is deleted takes its links with it. Only under the archivist's lock. */
export function saveLessonSources(layout: Layout, lessons: { id: string; sources: Source[] }[]): void {
  const byId = Object.fromEntries(lessons.map(({ id, sources }) => [id, sources]));
  if (JSON.stringify(byId) !== JSON.stringify(savedSources(layout))) writePortable(layout, [ARCHIVIST_FILES.lessonSources], byId);
}

function savedSources(layout: Layout): Record<string, Source[]> {
  return readPortable<Record<string, Source[]>>(layout, ARCHIVIST_FILES.lessonSources) ?? {};
}
