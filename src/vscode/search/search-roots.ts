import { detailAt, inTurns, mergedLimit } from "../../api/merge-hits";
import type { Hit, SearchRequest, SearchResult } from "../../api/search";
import { settleEach, type Outcome } from "../../tools/folders";
import type { OpenRoot } from "../roots/memory-root";

export interface RootHit<Root> {
  root: Root;
  hit: Hit;
}

export type RootResult<Root> = Outcome<{ root: Root }, SearchResult>;

export interface MergedResults<Root> {
  answers: RootResult<Root>[];
  found: RootHit<Root>[];
  /** Whether a higher limit may bring more. */
  more: boolean;
}

export async function searchRoots<Root extends OpenRoot>(roots: readonly Root[], request: SearchRequest): Promise<MergedResults<Root>> {
  const places = roots.map((root) => ({ root }));
  const answers = await settleEach(places, ({ root }) => root.memory.call("search", request));
  const limit = mergedLimit(request, roots);
  const merged = mergeHits(answers);
  return { answers, found: merged.slice(0, limit), more: merged.length >= limit };
}

export function resultsOf(answers: RootResult<unknown>[]): SearchResult[] {
  return answers.flatMap(({ result }) => result ?? []);
}

/** No root has a good hit, or none answered. */
export function isMiss(answers: RootResult<unknown>[]): boolean {
  return resultsOf(answers).every(({ miss }) => miss);
}

/** A hit's detail follows its rank among all roots' hits. */
export function mergeHits<Root extends Pick<OpenRoot, "settings">>(answers: RootResult<Root>[]): RootHit<Root>[] {
  const found = answers.map(({ root, result }) => result?.hits.map((hit) => ({ root, hit })) ?? []);
  if (found.length === 1) return found[0];
  return inTurns(found).map(({ root, hit }, rank) => ({ root, hit: { ...hit, ...detailAt(rank, root.settings, hit) } }));
}
