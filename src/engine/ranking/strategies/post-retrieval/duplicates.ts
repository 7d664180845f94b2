import { ComparedEntry } from "../../../language/likeness/copies";
import type { Candidate } from "../../item-facts";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";

/** Later steps may still lift this many from beyond the limit. */
const LOOK_AHEAD = 15;
/** Only the first pages need variety, and comparing is quadratic. */
const MOST_KINDS = 50;
/** The limit for a second look, when the first found little but copies. */
const DEEPER_LIMIT = 500;
const LEAST_FACTOR = 0.1;

/** A command that was run again, or a message that was sent again, is shown once. Of other look-alikes, each after the second sinks further. */
export const duplicates: Strategy<"post-retrieval", { factor: number }> = {
  defaults: { factor: 0.7 },
  ranges: { factor: SHARE },
  run(candidates, { query, memory }, { factor }) {
    if (query.keepRepeats || query.period?.alone) return candidates;
    const events = new Set<string>();
    const kinds: { compared: ComparedEntry; copies: number }[] = [];
    let [distinct, repeated] = [0, 0];
    const weigh = (candidate: Candidate): Candidate[] => {
      if (distinct >= query.limit + LOOK_AHEAD) return [candidate];
      const compared = new ComparedEntry(memory.item(candidate.slot).entry);
      const event = compared.recurrenceKey();
      if (event !== undefined && events.size === events.add(event).size) return (repeated++, []);
      const kind = kinds.find((each) => compared.looksLike(each.compared));
      if (kind) return (repeated++, [{ ...candidate, score: candidate.score * Math.max(LEAST_FACTOR, factor ** kind.copies++) }]);
      if (distinct++ < MOST_KINDS) kinds.push({ compared, copies: 0 });
      return [candidate];
    };
    const kept = candidates.flatMap(weigh);
    if (distinct < query.limit && repeated > query.limit) {
      const seen = new Set(candidates.map(({ slot }) => slot));
      const deeper = memory.retrieve({ ...query, limit: DEEPER_LIMIT }).candidates;
      const unseen = deeper.filter(({ slot }) => !seen.has(slot) && memory.summary(slot).role !== "echo");
      // They have missed the earlier steps, so they join at the end.
      const ceiling = candidates.findLast(({ slot }) => memory.summary(slot).role !== "echo")?.score ?? Infinity;
      for (const { slot, score } of unseen) if (distinct < query.limit) kept.push(...weigh({ slot, score: Math.min(score, ceiling) }));
    }
    return repeated > 0 ? memory.sorted(kept) : candidates;
  },
};
