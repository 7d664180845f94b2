import type { Settings } from "../core/settings";
import type { Holdings } from "./holdings";
import type { Options, Tuning } from "./options";
import defaultSource from "./profiles/default.yaml";
import type { Strategies, Strategy, StrategyStage, Structure } from "./stages";
import { EVERYDAY } from "./strategies/everyday";
import { crossEncoder } from "./strategies/post-retrieval/cross-encoder";
import type { StructureType } from "./structures/base";
import { hybrid } from "./structures/hybrid";

/** A profile's YAML once it has been checked. A step is a strategy's name, or a map from its name to its options. */
export type ProfileSource = { description?: string; structure: { type: string } & Options } & Partial<
  Record<StrategyStage, (string | Record<string, Options>)[]>
>;

export interface Step<Stage extends StrategyStage> {
  name: string;
  strategy: Strategy<Stage>;
  options: Options;
}

export interface Profile {
  name: string;
  structure: string;
  structureOptions: Options & Tuning;
  /** All that decides what it stores, as JSON. */
  recipe: string;
  createStructure(holdings: Holdings): Structure;
  steps: { [Stage in StrategyStage]: Step<Stage>[] };
  usesReranker: boolean;
}

export const DEFAULT_NAME = "default";

export function defaultProfile(settings: Settings): Profile {
  return buildProfile(DEFAULT_NAME, defaultSource as ProfileSource, settings, { hybrid }, EVERYDAY);
}

export function buildProfile(
  name: string,
  source: ProfileSource,
  settings: Settings,
  structures: Record<string, StructureType>,
  strategies: Strategies,
): Profile {
  const { type, ...given } = source.structure;
  const fusion = settings["retrieval.fusion"];
  const options: Options & Tuning = {
    ...structures[type].defaults,
    ...given,
    ...(fusion !== "profile" && { fusion }),
    k: settings["retrieval.rrfK"],
    prefetch: settings["retrieval.prefetchMultiplier"],
  };
  const stepsOf = <Stage extends StrategyStage>(stage: Stage): Step<Stage>[] =>
    (source[stage] ?? []).map((step) => {
      const [strategyName, own] = typeof step === "string" ? [step, {}] : Object.entries(step)[0];
      const strategy: Strategy<Stage> = strategies[stage][strategyName];
      return { name: strategyName, strategy, options: { ...strategy.defaults, ...own } };
    });
  const steps = {
    "pre-insert": stepsOf("pre-insert"),
    "post-insert": stepsOf("post-insert"),
    "pre-retrieval": stepsOf("pre-retrieval"),
    "post-retrieval": stepsOf("post-retrieval"),
  };
  const insertion = [steps["pre-insert"], steps["post-insert"]].map((stage) => stage.map((step) => [step.name, step.options]));
  return {
    name,
    recipe: JSON.stringify([type, structures[type].shaping.map((key) => options[key]), insertion]),
    structure: type,
    structureOptions: options,
    createStructure: (holdings) => structures[type].create(holdings, options),
    steps,
    usesReranker: steps["post-retrieval"].some(({ strategy }) => strategy === crossEncoder),
  };
}
