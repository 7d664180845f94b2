import { describe, expect, test } from "vitest";
import { BUILT_IN } from "../../src/engine/profiles/built-in";
import { STRATEGIES } from "../../src/engine/ranking/strategies/all";
import { Rig } from "./rig";

const [PEOPLE, VERBS, THINGS] = ["Alice Bob Carol Dave Erin Frank Grace", "owns tests moved fixed needs", "gateway ledger cache queue pool backup router index parser scheduler mailer"].map((words) => words.split(" "));

/** Few words, so that everything has many neighbours: the worst case for consolidation. */
function notesOf(count) {
  return Array.from({ length: count }, (_, at) => ({
    text: `${PEOPLE[at % 7]} ${VERBS[at % 5]} the ${THINGS[at % 11]} ${THINGS[Math.floor(at / 11) % 11]}.`,
    age: (100 * (count - at)) / count,
    links: at % 9 === 0 ? [`n${at + 1}`] : [],
  }));
}

describe("what is saved comes back equal", () => {
  const others = [["key_value", { structure: { type: "key_value", fuzzy_threshold: 0.3 } }], ["a short queue", { structure: { type: "short_term", capacity: 20 } }]];

  test.each([...BUILT_IN, ...others])("%s", async (_, source) => {
    const notes = notesOf(70);
    const rig = await new Rig(source, { vectors: true }).add([...notes, ...notes.slice(-5)]);
    // With gaps, every later slot gets another number.
    for (const slot of rig.structure.living().filter((_, at) => at % 8 === 0)) rig.structure.remove(slot);
    rig.structure.optimize();
    const state = async (each) => {
      const { hits, candidates } = await each.search("Alice owns the gateway");
      const vitals = each.structure.living().map((slot) => each.structure.vitals(slot));
      return { held: each.held, vitals, status: each.structure.status(), hits, scores: candidates.map(({ score }) => score.toFixed(4)) };
    };
    const [loaded, before] = [rig.reloaded(), await state(rig)];
    expect(before.hits).not.toEqual([]);
    expect(await state(loaded)).toEqual(before);
    expect(JSON.stringify(loaded.holdings.save()).length).toBe(JSON.stringify(rig.holdings.save()).length);
    for (const each of [rig, loaded]) await each.add(notes.slice(30, 35));
    expect([loaded.held, loaded.tiers]).toEqual([rig.held, rig.tiers]);
    expect(rig.trace.lines.flatMap(({ error }) => error ?? [])).toEqual([]);
  });
});

describe.each([true, false])("no step compares all pairs, with vectors: %s", (vectors) => {
  /** Every comparison of two items reads a cosine, a signature, an item or its cached terms. */
  async function comparisons(source, count) {
    // Small buckets fill early, so that few items show the trend.
    const rig = new Rig(source, { vectors, hashing: { tables: 2, bucket_size: 4 } });
    const { signatures, terms } = rig.holdings.indexes.neighbours;
    const counted = [[signatures, "get"], [terms, "memo"], [rig.holdings.collection.table, "item"], [rig.lives, "vitals"], ...(vectors ? [[rig.matrix, "cosine"]] : [])];
    let calls = 0;
    for (const [owner, name] of counted) {
      const real = owner[name].bind(owner);
      owner[name] = (...given) => (calls++, real(...given));
    }
    await rig.add(notesOf(count));
    expect(rig.trace.lines.flatMap(({ error }) => error ?? [])).toEqual([]);
    return calls;
  }

  const steps = [...Object.keys(STRATEGIES["post-insert"]).map((name) => ["post-insert", name]), ["pre-insert", "score.heat"]];
  test.each(steps)("%s %s", async (stage, name) => {
    const source = { structure: STRATEGIES[stage][name].needs === "tiers" ? "hierarchical" : "graph", [stage]: [name] };
    // All pairs would be a hundred times as many.
    expect((await comparisons(source, 600)) / (await comparisons(source, 60))).toBeLessThan(20);
  });
});
