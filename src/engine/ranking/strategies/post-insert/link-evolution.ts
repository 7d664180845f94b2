import { closenessOf, dot } from "../../../../platform/vectors";
import { haveSameNumbers } from "../../../language/likeness/numbers";
import { overlap } from "../../../language/likeness/overlap";
import type { Graph } from "../../indexes/graph";
import { SHARE } from "../../options";
import type { Compare, Strategy } from "../../stages";

const DEFAULTS = { when: "session_end", closeness: 0.4, neighbours: 4, names_per_term: 4 };

/** Links each item to those like it, and each thing that it names to other names for that thing. */
export const linkEvolution: Strategy<"post-insert", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  choices: { when: ["session_end", "insert"] },
  ranges: { closeness: SHARE, neighbours: [1, 50], names_per_term: [1, 50] },
  needs: "a graph",
  async run(slots, { memory, atPause, isOpen, compare }, options) {
    const { graph } = memory;
    if (!graph || (options.when === "session_end" && !atPause)) return slots;
    const due = [...graph.waiting].filter((slot) => options.when === "insert" || !isOpen(memory.item(slot).entry.session));
    const rivals = new Map<string, Set<string>>();
    for (const slot of due) {
      const near = memory.similar(slot, options.neighbours).filter(({ closeness }) => closeness >= options.closeness);
      for (const { slot: other, closeness } of near) graph.link("related", Math.max(slot, other), Math.min(slot, other), closeness);
      // Another name for a thing shares a word with it, or stands in the text most like its own.
      const nearby = near.slice(0, 1).flatMap((each) => graph.thingsOf(each.slot));
      for (const thing of graph.thingsOf(slot).filter((each) => !rivals.has(each))) {
        const sharing = thing.split(" ").flatMap((term) => graph.thingsWith(term, options.names_per_term + 1));
        rivals.set(thing, new Set([...sharing, ...nearby].filter((other) => other !== thing)));
      }
    }
    await linkSynonyms(graph, rivals, compare);
    for (const slot of due) graph.waiting.delete(slot);
    return slots;
  },
};

async function linkSynonyms(graph: Graph, rivals: Map<string, Set<string>>, compare: Compare): Promise<void> {
  const things = [...new Set([...rivals].flatMap(([thing, others]) => (others.size > 0 ? [thing, ...others] : [])))];
  const compared = things.length > 0 ? await compare(things.map((thing) => graph.names.get(thing) ?? thing)) : undefined;
  const vectors = new Map(things.map((thing, at) => [thing, compared?.vectors[at]]));
  for (const [thing, others] of rivals) {
    for (const other of others) {
      const [one, second] = [vectors.get(thing), vectors.get(other)];
      const closeness =
        compared && one && second
          ? closenessOf(dot(one, second), compared.relatedCosine)
          : overlap(new Set(thing.split(" ")), new Set(other.split(" ")));
      // "Node 18" and "Node 20" are as close as two names get.
      if (closeness >= graph.options.synonym_threshold && haveSameNumbers(thing, other)) graph.link("synonym", thing, other, closeness);
    }
  }
}
