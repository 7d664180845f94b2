import { MemoryError } from "../core/errors";
import type { Settings } from "../core/settings";
import type { Collection } from "../index/collection";
import defaultProfile from "./profiles/default.yaml";
import nanobot from "./profiles/nanobot.yaml";
import type { Options, Strategy, StrategyStage, Structure } from "./stages";
import { STRATEGIES } from "./strategies/all";
import { createHybrid, HYBRID_DEFAULTS } from "./structures/hybrid";

export interface Step<Stage extends StrategyStage> {
  name: string;
  strategy: Strategy<Stage>;
  options: Options;
}

export interface Profile {
  name: string;
  structure: string;
  createStructure(collection: Collection): Structure;
  steps: { [Stage in StrategyStage]: Step<Stage>[] };
}

/** A step is a strategy's name, or a map from its name to its options. */
export type ProfileSource = { structure: { type: string } & Options } & Partial<
  Record<StrategyStage, (string | Record<string, Options>)[]>
>;

const BUILT_IN = new Map(Object.entries({ default: defaultProfile, nanobot }) as [string, ProfileSource][]);
const STRUCTURES = new Map([["hybrid", { defaults: HYBRID_DEFAULTS, create: createHybrid }]]);

export function loadProfile(settings: Settings): Profile {
  const name = settings.profile.toLowerCase();
  return buildProfile(name, choose(BUILT_IN, name, "profile"), settings);
}

function buildProfile(name: string, source: ProfileSource, settings: Settings): Profile {
  const { type, ...given } = source.structure;
  const structure = choose(STRUCTURES, type, `structure in ${name}.yaml`);
  const fusion = settings["retrieval.fusion"];
  const structureOptions = {
    ...withOptions(structure.defaults, given, `${type} in ${name}.yaml`),
    ...(fusion !== "profile" && { fusion }),
    k: settings["retrieval.rrfK"],
    prefetch: settings["retrieval.prefetchMultiplier"],
  };
  const stepsOf = <Stage extends StrategyStage>(stage: Stage): Step<Stage>[] =>
    (source[stage] ?? []).map((step) => {
      const [strategyName, options] = typeof step === "string" ? [step, {}] : Object.entries(step)[0];
      const strategy = choose(
        new Map(Object.entries<Strategy<Stage>>(STRATEGIES[stage])),
        strategyName,
        `${stage} strategy in ${name}.yaml`,
      );
      return { name: strategyName, strategy, options: withOptions(strategy.defaults, options, `${strategyName} in ${name}.yaml`) };
    });
  return {
    name,
    structure: type,
    createStructure: (collection) => structure.create(collection, structureOptions),
    steps: {
      "pre-insert": stepsOf("pre-insert"),
      "post-insert": stepsOf("post-insert"),
      "pre-retrieval": stepsOf("pre-retrieval"),
      "post-retrieval": stepsOf("post-retrieval"),
    },
  };
}

function withOptions<Own extends Options>(defaults: Own, given: Options, owner: string): Own {
  for (const key of Object.keys(given)) choose(new Map(Object.entries(defaults)), key, `option of ${owner}`);
  return { ...defaults, ...given };
}

function choose<Choice>(choices: Map<string, Choice>, name: string, what: string): Choice {
  const choice = choices.get(name);
  if (choice === undefined)
    throw new MemoryError("usage", `Unknown ${what}: "${name}". The choices are ${[...choices.keys()].join(", ") || "none"}.`);
  return choice;
}
