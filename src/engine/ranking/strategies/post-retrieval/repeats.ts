import { withoutCitations } from "../../../../api/citations";
import { ComparedEntry } from "../../../language/likeness/copies";
import { shareIn } from "../../../language/likeness/overlap";
import { termsOf } from "../../../language/terms";
import { citationsOf } from "../../../records/citations";
import type { Candidate } from "../../item-facts";
import { coverage, matchesIn } from "../../snippet";
import type { Strategy } from "../../stages";

/** A query with this share of a statement's words asks for that very statement. */
const QUOTED_SHARE = 0.75;

/**
 * Shows once a fact that is held as record, digest and insight. The copy that says most takes the best place of them all, but an insight or a
 * lesson is what a person can correct, so it goes before the words that it came from when it holds as much of the query.
 */
export const repeats: Strategy<"post-retrieval", { look_ahead: number }> = {
  defaults: { look_ahead: 20 },
  run(candidates, { query, retrieved, memory }, options) {
    if (query.keepRepeats) return candidates;
    const kept: { candidate: Candidate; fact: ComparedEntry }[] = [];
    const covered = ({ entry }: ComparedEntry): number => coverage(matchesIn(withoutCitations(entry.text), retrieved.terms));
    const isQuoted = (fact: ComparedEntry): boolean => shareIn(termsOf(leadOf(fact)), termsOf(query.text)) >= QUOTED_SHARE;
    const leads = (fact: ComparedEntry, source: ComparedEntry): boolean =>
      !isConclusion(source) &&
      source.entry.role !== "action" &&
      (source.entry.layer !== "digest" || leadOf(source).length < 2 * leadOf(fact).length || isQuoted(fact)) &&
      (citationsOf(fact.entry).length > 0 || source.covers(fact)) &&
      (fact.covers(source) || (covered(fact) > 0 && covered(fact) >= covered(source)));
    // A digest is no evidence, so only one of its line and the insight is shown: the line, if it says twice as much.
    const retells = (line: ComparedEntry, fact: ComparedEntry): boolean =>
      line.entry.layer === "digest" && isConclusion(fact) && line.covers(fact) && leads(fact, line);
    let read = 0;
    for (; read < candidates.length && kept.length < query.limit + options.look_ahead; read++) {
      const { slot, score } = candidates[read];
      const fact = new ComparedEntry(memory.item(slot).entry);
      const related = kept.filter((each) => each.fact.sharesSourceWith(fact));
      const led = isConclusion(fact) ? related.find((each) => leads(fact, each.fact)) : undefined;
      if (related.some((each) => (!led || isConclusion(each.fact)) && each.fact.covers(fact))) continue;
      if (related.some((each) => retells(fact, each.fact))) continue;
      // A record is evidence, so it gives way only to a copy of nearly all of it.
      const mayReplace = ({ entry }: ComparedEntry): boolean =>
        entry.layer !== "note" && (entry.layer !== "insights" || fact.entry.layer !== "raw");
      const replaced = related.filter((each) => (mayReplace(each.fact) && fact.covers(each.fact)) || retells(each.fact, fact));
      const first = related.find((each) => each === led || replaced.includes(each));
      const candidate = { ...candidates[read], score: first?.candidate.score ?? score };
      kept.splice(first ? kept.indexOf(first) : kept.length, 0, { candidate, fact });
      for (const other of replaced) kept.splice(kept.indexOf(other), 1);
    }
    return [...kept.map(({ candidate }) => candidate), ...candidates.slice(read)];
  },
};

function leadOf({ entry }: ComparedEntry): string {
  return withoutCitations(entry.text.split("\n")[0]);
}

function isConclusion({ entry }: ComparedEntry): boolean {
  return entry.layer === "insights" || entry.layer === "note";
}
