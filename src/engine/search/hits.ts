import type { Entry } from "../../api/entry";
import { detailAt, showsPreview } from "../../api/merge-hits";
import type { StageTrace } from "../../api/profiles";
import type { Hit, Miss, SearchResult } from "../../api/search";
import type { Settings } from "../../api/settings";
import { hasFilters, type Filter } from "../index/filters";
import { keywordText, type Item } from "../index/item";
import type { NamedPeriod, SearchedTerm } from "../ranking/query";
import { coverage, matchesIn, snippetOf, matchedWordsIn, type Match } from "../ranking/snippet";
import { withMatchingRows } from "../ranking/table-rows";
import type { DecidedMarks } from "../status/resolve-decisions";

export interface RankedItem {
  item: Item;
  /** The item that matched, when this one stands in for it. */
  matched?: Item;
  score: number;
  /** The query asks only for a period, and it is from then. */
  inPeriod?: boolean;
  /** It tells of a whole session. `bySize` is 0 for the largest. */
  session?: { outcome: string; bySize: number };
  /** How far its cosine is past the model's threshold for related text: 0 at the threshold, 1 for equal text. */
  closeness?: number;
  /** Vectors had a say in its place. */
  hasVector?: boolean;
  /** When there is no index to ask for them. */
  marks?: DecidedMarks;
  /** The profile added it as background, whatever the query. */
  isBackground?: true;
  /** The profile followed a link to it. */
  linked?: true;
}

/** What a search found, before it is dressed as hits or as a context. */
export interface SearchOutcome extends Omit<SearchResult, "hits" | "advice"> {
  found: RankedItem[];
  terms: SearchedTerm[];
  /** How many entries the profile holds, before filters. */
  total: number;
  byMeaning: boolean;
  /** What the insertion stages have done, for a profile with an index of its own. */
  built?: StageTrace[];
  period?: NamedPeriod;
  /** How many sessions the period has, when it is those that were found. */
  sessions?: number;
  /** By an entry's id, the id of the note that replaces it. */
  successors: ReadonlyMap<string, string>;
}

/** A hit that covers less of the query than this has only its meaning to speak for it. */
export const ENOUGH_COVERAGE = 0.4;

export function isWeak(covered: number, closeness = -1): boolean {
  return covered < ENOUGH_COVERAGE && closeness < 0;
}

/** The share of the query's word weight that it holds. */
export function coveredBy({ item, matched = item, inPeriod }: RankedItem, terms: SearchedTerm[], matches?: readonly Match[]): number {
  return inPeriod ? 1 : coverage(matches ?? matchesIn(keywordText(matched), terms));
}

export function toHits(found: RankedItem[], terms: SearchedTerm[], settings: Settings): Hit[] {
  return found.map((each, rank) => {
    const { item, matched, score, closeness = -1, hasVector, marks } = each;
    const text = keywordText(matched ?? item);
    const matches = matchesIn(text, terms);
    const [covered, closeInMeaning] = [coveredBy(each, terms, matches), closeness >= 0];
    const weak = isWeak(covered, closeness) || undefined;
    const about: Omit<Hit, keyof Entry> = {
      score: Number(score.toFixed(4)),
      ...snippetOf(item.entry, terms),
      ...(!each.session && withMatchingRows(item.entry, terms)),
      ...detailAt(rank, settings, { recap: each.session && true }),
      matchedBy: [
        ...(covered > 0 ? ["keyword" as const] : []),
        ...(closeInMeaning || (hasVector && covered === 0) ? ["meaning" as const] : []),
      ],
      matchedWords: matchedWordsIn(text, terms, matches),
      ...(weak && { weak }),
      ...(each.isBackground && { standing: true }),
      ...(each.session && {
        recap: true,
        snippet: each.session.outcome,
        highlights: [],
        matchLine: item.entry.startLine,
      }),
      ...marks,
      ...(matched && { supersedes: matched.entry.id }),
    };
    // Spreading the entry and then adding to it takes V8 ten times as long.
    return Object.assign({}, item.entry, about);
  });
}

export function previewed(hit: Hit, rank: number, settings: Settings): Hit {
  return hit.preview && !hit.recap && showsPreview(hit) ? { ...hit, snippet: hit.preview, ...detailAt(rank, settings, hit) } : hit;
}

export function missOf(hits: Hit[], { searched, total, profileNote }: SearchOutcome, { isolatedTo, ...asked }: Filter): Miss | undefined {
  if (hits.some(({ weak }) => !weak)) return undefined;
  if (total === 0) return profileNote ? "weak" : "empty";
  if (searched > 0) return "weak";
  return isolatedTo !== undefined && !hasFilters(asked) ? "isolated" : "filtered";
}

/** What a person who searched one folder may try after a miss. */
export function nextStepAfter(miss: Miss, hits: Hit[], { searched, total, byMeaning, period }: SearchOutcome): string {
  if (miss === "empty") return "Remember something, or put Markdown notes in the memory folder. Status names any that cannot be read.";
  if (miss === "filtered") return "Try without them.";
  if (searched === 0) return "";
  if (period?.alone) return "None is dated then. Try a longer period.";
  const next =
    searched < total ? "Try other words, or fewer filters." : byMeaning ? "Try other words." : "Try words that the note itself would use.";
  return hits.length > 0 ? `These are only the nearest. ${next}` : next;
}
