import type { Hit, SearchRequest, SearchResult } from "../../api/memory";
import { detailAt, inTurns, mergedLimit } from "../../api/merge-hits";
import { causeOf } from "../../platform/errors";
import type { OpenRoot } from "../roots/memory-root";

export interface RootHit<Root> {
  root: Root;
  hit: Hit;
}

export interface RootResult<Root> {
  root: Root;
  result?: SearchResult;
  failure?: string;
}

export interface MergedResults<Root> {
  answers: RootResult<Root>[];
  found: RootHit<Root>[];
  /** Whether a higher limit may bring more. */
  more: boolean;
}

/** Searches every root at once. One that fails leaves the others' hits standing. */
export async function searchRoots<Root extends OpenRoot>(roots: readonly Root[], request: SearchRequest): Promise<MergedResults<Root>> {
  const answers = await Promise.all(
    roots.map((root) =>
      root.memory.call("search", request).then(
        (result): RootResult<Root> => ({ root, result }),
        (error: unknown): RootResult<Root> => ({ root, failure: causeOf(error) }),
      ),
    ),
  );
  const limit = mergedLimit(request, roots);
  const merged = mergeHits(answers);
  return { answers, found: merged.slice(0, limit), more: merged.length >= limit };
}

/** A hit's detail follows its rank among all roots' hits. */
export function mergeHits<Root extends Pick<OpenRoot, "settings">>(answers: RootResult<Root>[]): RootHit<Root>[] {
  const found = answers.map(({ root, result }) => result?.hits.map((hit) => ({ root, hit })) ?? []);
  if (found.length === 1) return found[0];
  return inTurns(found).map(({ root, hit }, rank) => ({ root, hit: { ...hit, ...detailAt(rank, root.settings, hit) } }));
}
