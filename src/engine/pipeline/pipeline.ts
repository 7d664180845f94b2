import type { Entry } from "../core/entry";
import { localDay } from "../core/local-time";
import type { Collection } from "../index/collection";
import type { Item } from "../index/item";
import type { Profile } from "./profile";
import type { StageTimings } from "./stage-timings";
import type { Candidate, Query, Retrieved, Stages, StrategyStage, Structure } from "./stages";
import type { Trace } from "./trace";

export interface Answer {
  query: Query;
  candidates: Candidate[];
  retrieved: Retrieved;
}

/** The six stages, as one profile fills them, over one collection. */
export class Pipeline {
  private readonly structure: Structure;

  constructor(
    private readonly profile: Profile,
    collection: Collection,
    private readonly trace: Trace,
    private readonly timings: StageTimings,
  ) {
    this.structure = profile.createStructure(collection);
  }

  async prepare(entry: Entry): Promise<Item[]> {
    return this.run("pre-insert", [{ entry }], { entry, memory: this.structure }, (items) => `${items.length} items`);
  }

  /** Does not wait, so that a search never sees half of a file's change. */
  replace(gone: number[], items: Item[]): number[] {
    const started = performance.now();
    for (const slot of gone) this.structure.remove(slot);
    const slots = items.map((item) => this.structure.insert(item));
    this.timings.add("insert", started);
    this.trace.record(
      "insert",
      this.profile.structure,
      started,
      `${items.length} items`,
      `${slots.length} inserted, ${gone.length} removed`,
    );
    return slots;
  }

  async consolidate(inserted: number[]): Promise<void> {
    await this.run("post-insert", inserted, { memory: this.structure }, (slots) => `${slots.length} items`);
  }

  async search(asked: Query, embed: Stages["pre-retrieval"]["context"]["embed"]): Promise<Answer> {
    const query = await this.run("pre-retrieval", asked, { embed }, describeQuery);
    const started = performance.now();
    const retrieved = this.structure.retrieve(query);
    const best = new Map(retrieved.candidates.map(({ slot, score }) => [slot, score]));
    for (const { slot, score } of (query.subQueries ?? []).flatMap((each) => this.structure.retrieve(each).candidates)) {
      best.set(slot, Math.max(score, best.get(slot) ?? 0));
    }
    const merged = this.structure.sorted(Array.from(best, ([slot, score]) => ({ slot, score })));
    this.timings.add("retrieval", started);
    const describe = (candidates: Candidate[]): string => {
      const leaders = candidates.slice(0, 3).map(({ slot, score }) => `${this.structure.item(slot).entry.id} ${score.toFixed(3)}`);
      return [`${candidates.length} candidates`, ...leaders].join(", ");
    };
    const terms = retrieved.terms.slice(0, 30).map(({ spellings }) => spellings.join("|"));
    this.trace.record("retrieval", this.profile.structure, started, `terms: ${terms.join(" ")}`, describe(merged));
    const candidates = await this.run("post-retrieval", merged, { query, retrieved, memory: this.structure }, describe);
    return { query, candidates, retrieved };
  }

  private async run<Stage extends StrategyStage>(
    stage: Stage,
    input: Stages[Stage]["value"],
    context: Stages[Stage]["context"],
    describe: (value: Stages[Stage]["value"]) => string,
  ): Promise<Stages[Stage]["value"]> {
    const [steps, stageStarted] = [this.profile.steps[stage], performance.now()];
    let [value, described] = [input, describe(input)];
    if (steps.length === 0) this.trace.record(stage, "none", performance.now(), described, described);
    for (const { name, strategy, options } of steps) {
      const [started, before] = [performance.now(), described];
      try {
        value = await strategy.run(value, context, options);
        this.trace.record(stage, name, started, before, (described = describe(value)));
      } catch (error) {
        this.trace.record(stage, name, started, before, before, error);
      }
    }
    this.timings.add(stage, stageStarted);
    return value;
  }
}

function describeQuery({ text, meaning, period }: Query): string {
  const span = period && `${localDay(new Date(period.since))} to ${localDay(new Date(period.until))}`;
  return [JSON.stringify(text.slice(0, 80)), meaning && `a vector of ${meaning.vector.length}`, span].filter(Boolean).join(", ");
}
