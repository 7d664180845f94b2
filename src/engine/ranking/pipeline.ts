import type { Entry } from "../../api/entry";
import type { StageTrace } from "../../api/profiles";
import type { Item } from "../index/item";
import type { ChatModel } from "../models/chat/chat-model";
import type { Candidate } from "./item-facts";
import type { Profile } from "./profile";
import type { Query, Retrieved } from "./query";
import type { StageTimings } from "./stage-timings";
import type { Ask, PassageJudge, Stages, StrategyStage, Structure } from "./stages";
import { describeCandidates, describeItems, describeQuery, StepSnapshot, type Counts, type Description, type Trace } from "./trace";

export interface PipelineOptions {
  profile: Profile;
  structure: Structure;
  /** Without one, no step is described. */
  trace?: Trace;
  timings: StageTimings;
  chat?: ChatModel;
  reranker?: PassageJudge;
  signal?: AbortSignal;
}

export interface PipelineResult {
  query: Query;
  candidates: Candidate[];
  retrieved: Retrieved;
  /** The slots that were reported as used. */
  used: number[];
}

const MOST_ITEMS = 100;

type Surroundings = Omit<Stages["post-insert"]["context"], "memory" | "ask">;

/** For an index that is only added to. */
const TIMELESS: Surroundings = {
  now: 0,
  atPause: false,
  isOpen: () => false,
  compare: () => Promise.resolve(undefined),
  embed: () => Promise.resolve(),
};

/** The six stages, as one profile fills them, over one structure. */
export class Pipeline {
  constructor(private readonly options: PipelineOptions) {}

  async prepare(entry: Entry): Promise<Item[]> {
    const { structure } = this.options;
    const items = await this.run("pre-insert", [{ entry }], (ask) => ({ entry, memory: structure, ask }), describeItems);
    return items.flatMap((item) => structure.shape(item));
  }

  /** Does not wait, so that a search never sees half of a file's change. An item that found no room has slot 0. */
  replace(gone: number[], items: Item[]): number[] {
    const { structure, profile, trace, timings } = this.options;
    const started = performance.now();
    for (const slot of gone) structure.remove(slot);
    const before = structure.size();
    const slots = items.map((item) => structure.insert(item));
    const inserted = slots.filter(Boolean).length;
    const output = { inserted, failed: slots.length - inserted, removed: gone.length, "pushed out": before + inserted - structure.size() };
    timings.add(profile.name, "insert", started);
    trace?.record(started, { stage: "insert", step: profile.structure, input: { items: items.length }, output });
    return slots;
  }

  async consolidate(inserted: number[], surroundings = TIMELESS): Promise<void> {
    const { structure } = this.options;
    let size = structure.size();
    const describe = (slots: number[]): Counts => ({ "new items": slots.length, "fewer in all": size - (size = structure.size()) });
    await this.run("post-insert", inserted, (ask) => ({ ...surroundings, memory: structure, ask }), describe);
  }

  async search(asked: Query, embed: Stages["pre-retrieval"]["context"]["embed"]): Promise<PipelineResult> {
    const { structure, profile, trace, timings, reranker } = this.options;
    const query = await this.run("pre-retrieval", asked, (ask) => ({ embed, ask }), describeQuery);
    const started = performance.now();
    const retrieved = structure.retrieve(query.skipped ? { ...asked, text: "" } : query);
    const best = new Map(retrieved.candidates.map(({ slot, score }) => [slot, score]));
    for (const each of query.subQueries ?? []) {
      const { candidates } = structure.retrieve({ ...each, hints: { ...query.hints, embeddings: undefined } });
      for (const { slot, score } of candidates) best.set(slot, Math.max(score, best.get(slot) ?? 0));
    }
    const merged = query.skipped ? [] : structure.sorted(Array.from(best, ([slot, score]) => ({ slot, score })));
    timings.add(profile.name, "retrieval", started);
    const describe = (candidates: Candidate[]): Description => describeCandidates(candidates, structure);
    const terms = retrieved.terms.slice(0, 30).map(({ spellings }) => spellings.join("|"));
    trace?.record(started, {
      stage: "retrieval",
      step: profile.structure,
      input: new StepSnapshot([`terms: ${terms.join(" ")}`]),
      output: describe(merged),
    });
    const used: number[] = [];
    const context = { query, retrieved, memory: structure, reranker, used: (slots: number[]): void => void used.push(...slots) };
    return { query, retrieved, used, candidates: await this.run("post-retrieval", merged, () => context, describe) };
  }

  private async run<Stage extends StrategyStage>(
    stage: Stage,
    given: Stages[Stage]["value"],
    contextWith: (ask: Ask) => Stages[Stage]["context"],
    describe: (value: Stages[Stage]["value"]) => Description,
  ): Promise<Stages[Stage]["value"]> {
    const { profile, trace, timings, signal } = this.options;
    const [steps, stageStarted] = [profile.steps[stage], performance.now()];
    let [value, output] = [given, trace ? describe(given) : {}];
    if (steps.length === 0) trace?.record(stageStarted, { stage, step: "none", input: output, output });
    for (const { name, strategy, options } of steps) {
      const [started, input, outcome] = [performance.now(), output, {} as Pick<StageTrace, "forms"> & { error?: unknown }];
      try {
        const result = await strategy.run(value, contextWith(this.askerFor(name, outcome)), options);
        if (stage === "pre-insert" && (result as Item[]).length > MOST_ITEMS)
          throw new Error(`it made over ${MOST_ITEMS} items of one entry`);
        value = result;
      } catch (error) {
        signal?.throwIfAborted();
        outcome.error = error;
      }
      if (!trace) continue;
      output = describe(value);
      const failures = "error" in outcome && !(output instanceof StepSnapshot) ? { ...output, "passed over": 1 } : output;
      trace.record(started, { stage, step: name, input, output: failures, ...outcome });
    }
    timings.add(profile.name, stage, stageStarted);
    return value;
  }

  private askerFor(purpose: string, outcome: Pick<StageTrace, "forms">): Ask {
    const { chat, signal } = this.options;
    return async (question) => {
      const answer = await chat?.ask({ ...question, purpose, signal });
      const isUsable = typeof answer === "object" && Object.keys(answer).length > 0;
      (outcome.forms ??= { chat: 0, rules: 0 })[isUsable ? "chat" : "rules"]++;
      return isUsable ? answer : undefined;
    };
  }
}
