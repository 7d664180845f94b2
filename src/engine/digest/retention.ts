import { rmSync } from "node:fs";
import type { AnalysisCache } from "../analysis/analysis-cache";
import { withCaptureLock } from "../capture/capture-lock";
import { ownRecords } from "../capture/session-state";
import type { Layout } from "../store/layout";

export interface RetentionOptions {
  layout: Layout;
  cache: AnalysisCache;
  before: number;
  /** Whether an open session, an insight or a fix still needs the record. */
  isNeeded: (path: string) => boolean;
}

/** Removes old records that are byte for byte as we wrote them, and returns their paths. What was digested from them stays. */
export async function expireRecords({ layout, cache, before, isNeeded }: RetentionOptions): Promise<string[]> {
  const old = cache.analyses
    .filter(({ path, ours, end }) => ours && end < before && cache.has(path) && !isNeeded(path))
    .map(({ path }) => path);
  if (old.length === 0) return [];
  return withCaptureLock(layout, () => {
    const own = ownRecords(layout);
    const unedited = old.filter((path) => own.get(layout.fileOf(path))?.uneditedText());
    for (const path of unedited) cache.expire(path);
    // The analyses are safe on disk before their records go.
    cache.save();
    for (const path of unedited) rmSync(layout.fileOf(path));
    return unedited;
  });
}
