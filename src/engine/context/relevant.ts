import type { Source } from "../../api/archive";
import type { Entry, Layer } from "../../api/entry";
import type { HistoryServices } from "../digest/history";
import { keywordText } from "../index/item";
import type { SearchedTerm } from "../ranking/query";
import { matchesIn } from "../ranking/snippet";
import { citationsOf, isWholeFile, linesOverlap } from "../records/citations";
import { roleOf } from "../records/roles";
import { coveredBy, ENOUGH_COVERAGE, type RankedItem, type SearchOutcome } from "../search/hits";
import { pathFactsOf } from "../store/path-facts";
import { curesAmong } from "./cure";
import type { EntrySource } from "./entry-source";

export interface Wanted {
  entry: Entry;
  /** Its score, as a share of the best one. */
  relevance: number;
}

export const LAYER_WEIGHTS: Record<Layer, number> = { note: 1, insights: 1, digest: 0.7, commit: 0.7, raw: 0.3 };

/** Under this share of the best score, an entry is more likely padding than evidence. A conversation spreads one answer over many small turns. */
const LEAST_RELEVANCE = { turn: 0.3, other: 0.5 };
const LEADERS = 10;
/** Signs that a hit is on the query's subject. */
const TELLING = { coverageAndCloseness: 0.2, coverage: ENOUGH_COVERAGE, coverageByFewWords: 0.25, words: 5 };
/** In an entry longer than this, two of a query's words often meet by chance. */
const SHORT_CHARACTERS = 400;

/** The hits worth a model's attention, best first. Scores only compare hits with each other, so first some hit must be close in itself. */
export function relevantIn({ found, terms }: SearchOutcome, isUsable: (entry: Entry) => boolean): Wanted[] {
  const usable = found.filter(({ item }) => isUsable(item.entry));
  if (!usable.slice(0, LEADERS).some((each) => isOnSubject(each, terms))) return [];
  const isInConversation = roleOf(usable[0].item.entry) === "turn";
  return usable.flatMap((each) => {
    const [{ entry }, relevance] = [each.item, each.score / usable[0].score];
    // When the answer is in a conversation, a turn may owe its place to those around it. Anything else needs a tie of its own to the query.
    const isWanted =
      isInConversation && roleOf(entry) === "turn"
        ? relevance >= LEAST_RELEVANCE.turn
        : relevance >= LEAST_RELEVANCE.other && (each.linked || (each.closeness ?? -1) >= 0 || coveredBy(each, terms) > 0);
    return isWanted || each.isBackground ? [{ entry, relevance }] : [];
  });
}

function isOnSubject(found: RankedItem, terms: SearchedTerm[]): boolean {
  const [covered, { closeness }] = [coveredBy(found, terms), found];
  if (closeness !== undefined) return covered + closeness >= TELLING.coverageAndCloseness;
  // No entry holds much of a long task, so several shared words count too.
  const text = keywordText(found.matched ?? found.item);
  const words = new Set(matchesIn(text, terms).flatMap(({ term }) => (term.kind === "letter" ? [] : [term.word]))).size;
  const few = text.length > SHORT_CHARACTERS ? 3 : 2;
  return covered >= TELLING.coverage || (words >= few && covered >= TELLING.coverageByFewWords) || words >= TELLING.words;
}

const MOST_COMPANIONS = 8;

/**
 * What each hit is not understood without, though it shares no word with the query: above all, the edit and the proof that follow an error.
 * Those need `index`, since only that knows whether a fix still holds.
 */
export async function companionsOf(hits: Entry[], source: EntrySource, index?: HistoryServices): Promise<Entry[][]> {
  const evidence = hits.map((hit) => evidenceFor(hit, source));
  const cures = index && (await curesAmong(evidence.flat(), source, index));
  const cureOf = ({ id }: Entry): Entry[] => entriesAt(cures?.get(id) ?? [], source).slice(-MOST_COMPANIONS);
  return evidence.map((entries, at) =>
    hits[at].layer === "raw" ? cureOf(hits[at]) : entries.flatMap((each) => [each, ...cureOf(each)]).slice(0, MOST_COMPANIONS),
  );
}

function evidenceFor(entry: Entry, source: EntrySource): Entry[] {
  if (entry.layer === "raw") return [entry];
  const { noteKind } = pathFactsOf(entry.path);
  if (entry.layer === "note" && (entry.document === "inbox" || noteKind === "fixes" || noteKind === "decisions")) {
    const note = source.entriesOf(entry.path);
    return note.length <= MOST_COMPANIONS ? note : [];
  }
  const cited = citationsOf(entry).filter((cited) => !isWholeFile(cited));
  return entriesAt(cited.slice(0, MOST_COMPANIONS), source);
}

function entriesAt(places: Source[], source: EntrySource): Entry[] {
  return places.flatMap((lines) => source.entriesOf(lines.path).filter((each) => linesOverlap(lines, each)));
}
