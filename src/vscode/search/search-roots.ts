import type { Hit, SearchRequest, SearchResult } from "../../engine/core/api";
import { detailAt } from "../../engine/core/detail";
import { causeOf } from "../../engine/core/errors";
import type { Settings } from "../../engine/core/settings";
import type { RemoteMemory } from "../host/engine-host";
import type { RootState } from "../roots/root-state";

export interface SearchableRoot extends RootState {
  settings: Settings;
  memory: RemoteMemory;
}

export interface Found<Root> {
  root: Root;
  hit: Hit;
}

export interface Answer<Root> {
  root: Root;
  result?: SearchResult;
  failure?: string;
}

export interface Findings<Root> {
  answers: Answer<Root>[];
  found: Found<Root>[];
  /** Whether a higher limit may bring more. */
  more: boolean;
}

/** Searches every root at once. One that fails leaves the others' hits standing. */
export async function searchRoots<Root extends SearchableRoot>(roots: readonly Root[], request: SearchRequest): Promise<Findings<Root>> {
  const answers = await Promise.all(
    roots.map((root) =>
      root.memory.call("search", request).then(
        (result): Answer<Root> => ({ root, result }),
        (error: unknown): Answer<Root> => ({ root, failure: causeOf(error) }),
      ),
    ),
  );
  const limit = request.limit ?? Math.max(...roots.map((root) => root.settings["retrieval.limit"]));
  const merged = mergeHits(answers);
  return { answers, found: merged.slice(0, limit), more: merged.length >= limit };
}

/** Scores are relative to one root's index, so roots take turns by rank, and weak hits wait for the others. */
export function mergeHits<Root extends Pick<SearchableRoot, "settings">>(answers: Answer<Root>[]): Found<Root>[] {
  const ranked = answers.flatMap(({ root, result }) => result?.hits.map((hit, rank) => ({ root, hit, rank })) ?? []);
  if (answers.length === 1) return ranked;
  return ranked
    .sort(
      (a, b) =>
        Number(a.hit.weak ?? false) - Number(b.hit.weak ?? false) ||
        a.rank - b.rank ||
        b.hit.matchedBy.length - a.hit.matchedBy.length ||
        b.hit.score - a.hit.score,
    )
    .map(({ root, hit }, rank) => ({ root, hit: { ...hit, ...detailAt(rank, root.settings) } }));
}

/** That of the root with the most to show. */
export function adviceIn(results: SearchResult[]): string | undefined {
  return results.toSorted((a, b) => b.hits.length - a.hits.length || b.searched - a.searched)[0].advice;
}
