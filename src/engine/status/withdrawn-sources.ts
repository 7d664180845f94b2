import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { once } from "../../platform/once";
import type { Catalog } from "../index/catalog";
import { rulesIn } from "../language/claims/rules";
import { claimOf, isWholeFile, linesOverlap } from "../records/citations";
import { unfencedMessage } from "../records/events/message";
import { newLastingId } from "../store/entry-id";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import { readPortable, writePortable } from "../store/portable-json";
import { isCurrentIn, type Resolved } from "./resolve-decisions";
import { saidBack, type RecordEntries } from "./said-back";
import { SharedNotes } from "./shared-notes";
import type { Withdrawn } from "./withdrawn";

interface Origins {
  layout: Layout;
  catalog: Catalog;
  resolved: Resolved;
  learntWordings: () => Map<string, string>;
  recordEntries: RecordEntries;
}

/** The lines behind each note that was forgotten or deleted, and each lesson that was retired. */
export function sourcesOfEndedNotes(forgotten: Entry[], origins: Origins): Withdrawn["sources"] {
  const { layout, catalog, resolved, learntWordings, recordEntries } = origins;
  const shared = new SharedNotes(layout);
  // A link to a whole record says nothing of any one message in it.
  const sourcesOf = (entries: Entry[]): Source[] =>
    entries.flatMap((entry) => shared.sourcesOf(entry)).filter((cited) => !isWholeFile(cited));
  const retired = catalog.lessons().filter((entry) => !isCurrentIn(resolved, entry));
  const replies = retired.flatMap((entry) => {
    const { origin, quote } = catalog.records.get(entry.path)?.lesson ?? {};
    // One that another lesson replaced may only have been taken into it, so the replies that say it back go by what was overruled.
    const hasEnded = origin === "person" && quote && !resolved.successors.has(entry.id);
    return hasEnded ? sourcesOf([entry]).flatMap((said) => saidBack(quote, said, recordEntries).map(({ lines }) => lines)) : [];
  });
  const learnt = once(learntWordings);
  const deleted = Object.entries(savedSources(layout)).flatMap(([id, sources]) => {
    if (catalog.ownerOf(id) || shared.wasSharedOnAnotherBranch(id) || !Array.isArray(sources)) return [];
    const claim = learnt().get(id) ?? ruleWithId(id, sources, recordEntries);
    return sources.flatMap((said) => [{ ...said, claim }, ...saidBack(undefined, said, recordEntries).map(({ lines }) => lines)]);
  });
  return [
    ...forgotten.flatMap((entry) => {
      const lesson = catalog.records.get(entry.path)?.lesson;
      // Its sentence may have been reworded since it was quoted.
      const claim = lesson && `${lesson.quote ?? ""}\n${claimOf(entry)}`;
      return sourcesOf([entry]).map((lines) => ({ ...lines, claim }));
    }),
    ...deleted,
    ...replies,
    ...sourcesOf(retired).map((lines) => ({ ...lines, isOnlyRetired: true as const })),
  ];
}

/** With its note gone, a rule is known by its id, which was made from its words. */
function ruleWithId(id: string, sources: Source[], recordEntries: RecordEntries): string | undefined {
  const said = sources.flatMap((lines) => recordEntries(lines.path).filter((entry) => linesOverlap(entry, lines)));
  return said.flatMap((entry) => rulesIn(unfencedMessage(entry.text) ?? "")).find(({ text }) => newLastingId(text) === id)?.text;
}

/** For the lessons whose notes we wrote, since a note that is deleted takes its links with it. Only under the archivist's lock. */
export function saveLessonSources(layout: Layout, lessons: { id: string; sources: Source[] }[]): void {
  const byId = Object.fromEntries(lessons.map(({ id, sources }) => [id, sources]));
  if (JSON.stringify(byId) !== JSON.stringify(savedSources(layout))) writePortable(layout, [ARCHIVIST_FILES.lessonSources], byId);
}

function savedSources(layout: Layout): Record<string, Source[]> {
  return readPortable<Record<string, Source[]>>(layout, ARCHIVIST_FILES.lessonSources) ?? {};
}
