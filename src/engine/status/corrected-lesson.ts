import { isLessonKind, type LessonFacts } from "../../api/lessons";
import type { Catalog } from "../index/catalog";
import type { Resolved } from "./resolve-decisions";

/** The lesson that a note is, or whose place it took as a correction, be it through other corrections. A note of a kind that no lesson has takes none's place. */
export function lessonBehind(path: string, catalog: Catalog, { winners }: Pick<Resolved, "winners">): LessonFacts | undefined {
  const paths = new Set([path]);
  for (const each of paths) {
    const { lesson, kind, lastingId = "", supersedes = [], contradicts = [] } = catalog.records.get(each) ?? {};
    if (lesson) return lesson;
    if (kind && !isLessonKind(kind)) continue;
    for (const id of [...supersedes, ...(winners.has(lastingId) ? contradicts : [])]) paths.add(catalog.ownerOf(id) ?? each);
  }
  return undefined;
}
