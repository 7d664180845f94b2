import type { Profiles } from "../profiles/profiles";
import type { Query } from "../ranking/query";
import { coveredBy, isWeak, type RankedItem, type SearchOutcome } from "./hits";
import { searchIndex, type IndexSearchOptions } from "./search-index";

/** A profile holds no commits, and may forget, shorten or merge the rest. Where that hides a note or a commit that fits better, `default` answers. */
export async function orMissedNotes(
  own: SearchOutcome,
  query: Query,
  services: IndexSearchOptions & { profiles: Profiles },
): Promise<SearchOutcome> {
  const notes = own.found.filter(({ item }) => item.entry.layer === "note");
  if (own.skipped || notes.some((each) => coveredBy(each, own.terms) >= 1)) return own;
  const { profiles } = services;
  const standard = await searchIndex(query, profiles.standardRetriever(), services);
  // By the note's own words: what else is indexed, such as its tags, is for the profile to choose.
  const covered = (each: RankedItem): number =>
    coveredBy({ ...each, matched: { entry: (each.matched ?? each.item).entry } }, standard.terms);
  const fits = (each: RankedItem): boolean => !isWeak(covered(each), each.closeness);
  const bestOf = (found: RankedItem[]): number => found.filter(fits).reduce((most, each) => Math.max(most, covered(each)), -1);
  const [best, bestNote] = [bestOf(own.found), bestOf(notes)];
  const shown = new Set(own.found.map(({ item }) => item.entry.id));
  const missed = standard.found.find((each) => {
    const { id, layer } = each.item.entry;
    if (shown.has(id) || !fits(each)) return false;
    // A record that mentions the same words is no stand-in for a note.
    return layer === "note" ? covered(each) >= best && covered(each) > bestNote : layer === "commit" && covered(each) > best;
  });
  if (!missed && (own.searched > 0 || standard.searched === 0)) return own;
  const lack = missed ? `missed a ${missed.item.entry.layer} that matches` : "holds none of these entries";
  const caveat = `The ${profiles.active.name} profile ${lack}, so default answered.`;
  return { ...standard, built: own.built, reason: [caveat, standard.reason].filter(Boolean).join(" ") };
}
