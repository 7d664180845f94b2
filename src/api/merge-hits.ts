import type { Hit } from "./search";
import type { Settings } from "./settings";

/** Several folders' hits as one list. Scores are relative to one index, so folders take turns by rank, and weak hits wait for the others. */
export function inTurns<Found extends { hit: Hit }>(folders: Found[][]): Found[] {
  if (folders.length === 1) return folders[0];
  const merged = folders
    .flatMap((hits) => hits.map((found, rank) => ({ found, rank, hit: found.hit })))
    .sort(
      (a, b) =>
        Number(a.hit.weak ?? false) - Number(b.hit.weak ?? false) ||
        a.rank - b.rank ||
        b.hit.matchedBy.length - a.hit.matchedBy.length ||
        b.hit.score - a.hit.score,
    )
    .map(({ found }) => found);
  // Every folder finds the same personal notes.
  return merged.filter(({ hit }, at) => !hit.personal || merged.findIndex((each) => each.hit.id === hit.id) === at);
}

/** How many hits the one list holds. The largest of the folders' limits counts, so that their order does not matter. */
export function mergedLimit({ limit }: { limit?: number }, folders: readonly { settings: Settings }[]): number {
  return limit ?? Math.max(...folders.map(({ settings }) => settings["retrieval.limit"]));
}

/** One folder's part of a context for several. The budget is for them all, and so is the `room` that the reader has. */
export function contextShare(budget: number, room: number, parts: number): number {
  return Math.max(1, Math.floor(Math.min(budget, room) / parts));
}

/** Detail falls with rank: the first few in full, the next as snippets, the rest as references. A session is always told in full. */
export function detailAt(rank: number, settings: Settings, hit: Partial<Hit> = {}): Pick<Hit, "full" | "detail"> {
  const [docs, snippets] = [settings["retrieval.maxFullDocs"], settings["retrieval.maxSnippets"]];
  const full = hit.recap ?? (rank < docs && !showsPreview(hit));
  return { full, detail: full ? "full" : rank < docs + snippets ? "snippet" : "reference" };
}

/** Only where a hit unfolds in place, at a click: raw records are long and seldom the answer, so there they wait at any rank. */
export function foldedDetail({ layer, detail }: Hit): Hit["detail"] {
  return layer === "raw" ? "reference" : detail;
}

/** Only in a terminal, where nothing folds: a weak match is not worth a screenful. */
export function printedDetail({ weak, detail }: Hit): Hit["detail"] {
  return weak && detail === "full" ? "snippet" : detail;
}

/** A date, a status or a host's wrapping is shown only to someone who asked for it. */
export function showsPreview({ preview, highlights = [] }: Partial<Hit>): boolean {
  return preview !== undefined && highlights.length === 0;
}
