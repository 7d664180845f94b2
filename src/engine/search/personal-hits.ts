import { detailAt } from "../../api/merge-hits";
import type { Hit } from "../../api/search";
import type { Settings } from "../../api/settings";
import type { Embeddings } from "../index/embeddings";
import { passes } from "../index/filters";
import { evenTerms, type Query } from "../ranking/query";
import type { Redactor } from "../redaction/redactor";
import { readPersonalNotes } from "../store/personal-notes";
import { coveredBy, toHits, type RankedItem, type SearchOutcome } from "./hits";

/** A cosine just past the model's threshold tells little, and these notes stand beside every project's. */
const LEAST_CLOSENESS = 0.1;

/** Personal notes are in no workspace's index. One that matches well goes before the first hit that matches less. */
export async function withPersonalHits(
  hits: Hit[],
  query: Query,
  outcome: SearchOutcome,
  { settings, embeddings, redactPersonal }: { settings: Settings; embeddings: Embeddings; redactPersonal: Redactor },
): Promise<Hit[]> {
  const entries = readPersonalNotes(redactPersonal).flatMap(({ entry, isForgotten }) =>
    !isForgotten && passes(entry, query.filter) ? entry : [],
  );
  if (entries.length === 0 || query.text.trim() === "") return hits;
  const terms = outcome.terms.length > 0 ? outcome.terms : evenTerms(query.text);
  const closeness = await embeddings.closenessOfUnindexed(
    query,
    entries.map(({ text }) => text),
  );
  const strengthOf = (each: RankedItem): number => coveredBy(each, terms) + Math.max(0, each.closeness ?? 0);
  const own = entries.map((entry, at) => ({
    item: { entry },
    score: 0,
    closeness: closeness[at] >= LEAST_CLOSENESS ? closeness[at] : undefined,
  }));
  const matching = toHits(own, terms, settings)
    .map((hit, at) => ({ hit, strength: strengthOf(own[at]) }))
    .filter(({ hit }) => !hit.weak)
    .sort((one, other) => other.strength - one.strength);
  if (matching.length === 0) return hits;

  const strengths = new Map(outcome.found.map((each) => [each.item.entry.id, strengthOf(each)]));
  const merged = [...hits];
  for (const { hit, strength } of matching) {
    const weaker = merged.findIndex(({ id, personal }) => !personal && (strengths.get(id) ?? 0) <= strength);
    const at = weaker < 0 ? merged.length : weaker;
    // It takes its neighbour's score, so that scores still fall with rank.
    merged.splice(at, 0, { ...hit, score: (merged.at(at) ?? merged.at(-1))?.score ?? 1 });
  }
  return merged.slice(0, query.limit).map((hit, rank) => ({ ...hit, ...detailAt(rank, settings, hit) }));
}
