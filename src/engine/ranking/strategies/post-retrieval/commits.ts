import type { Entry } from "../../../../api/entry";
import { isCommitOf } from "../../../records/events/git";
import { committedSubjectsIn } from "../../../shell/git-command";
import type { Strategy } from "../../stages";

const DEFAULTS = { factor: 0.9, subject_only: 0.75, look_ahead: 30 };

/**
 * Commits outnumber notes, and a bare subject matches well while saying little, so they yield to a note that is as good.
 * A commit also takes the place of the record that says it was made.
 */
export const commits: Strategy<"post-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  run(candidates, { query, memory }, options) {
    if (!candidates.some(({ slot }) => memory.summary(slot).isCommit)) return candidates;
    const leaders = candidates.slice(0, query.limit + options.look_ahead);
    const records = leaders.flatMap(({ slot, score }) =>
      memory.summary(slot).role === "action" ? { slot, score, ...memory.item(slot) } : [],
    );
    const repeated = new Set<number>();
    const weighed = candidates.map((candidate) => {
      if (!memory.summary(candidate.slot).isCommit) return candidate;
      const { entry } = memory.item(candidate.slot);
      const twins = records.filter((record) => tellsOf(record.entry, entry));
      for (const { slot } of twins) repeated.add(slot);
      const score = candidate.score * (entry.endLine === 1 ? options.subject_only : options.factor);
      return { ...candidate, score: Math.max(score, ...twins.map((twin) => twin.score)) };
    });
    return memory.sorted(weighed.filter(({ slot }) => !repeated.has(slot)));
  },
};

/** By its subject, which outlasts a rebase. */
function tellsOf({ event, verdict, title, text }: Entry, commit: Entry): boolean {
  if (event === "git") return isCommitOf(commit.title, { title, text });
  return event === "exec" && verdict !== "failed" && committedSubjectsIn(text).includes(commit.title);
}
