import { detailAt, inTurns, mergedLimit } from "../../api/merge-hits";
import type { Hit, SearchRequest, SearchResult } from "../../api/search";
import { settleEach, type FolderOutcome } from "../../tools/folders";
import type { MemoryRoot } from "../roots/memory-root";

export interface RootHit {
  root: MemoryRoot;
  hit: Hit;
}

export type RootResult = FolderOutcome<{ root: MemoryRoot }, SearchResult>;

export interface MergedResults {
  answers: RootResult[];
  found: RootHit[];
  /** Whether a higher limit may bring more. */
  more: boolean;
}

export async function searchRoots(roots: readonly MemoryRoot[], request: SearchRequest): Promise<MergedResults> {
  const places = roots.map((root) => ({ root }));
  const answers = await settleEach(places, ({ root }) => root.memory.call("search", request));
  const limit = mergedLimit(request, roots);
  const merged = mergeHits(answers);
  return { answers, found: merged.slice(0, limit), more: merged.length >= limit };
}

export function resultsOf(answers: RootResult[]): SearchResult[] {
  return answers.flatMap(({ result }) => result ?? []);
}

/** A hit's detail follows its rank among all roots' hits. */
export function mergeHits(answers: RootResult[]): RootHit[] {
  const found = answers.map(({ root, result }) => result?.hits.map((hit) => ({ root, hit })) ?? []);
  if (found.length === 1) return found[0];
  return inTurns(found).map(({ root, hit }, rank) => ({ root, hit: { ...hit, ...detailAt(rank, root.settings, hit) } }));
}
