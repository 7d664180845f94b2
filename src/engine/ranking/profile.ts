import type { ModeReport } from "../../api/search";
import { DEFAULT_PROFILE, type Settings } from "../../api/settings";
import type { Collection } from "../index/collection";
import { ItemStore } from "./item-store";
import type { Options, Tuning } from "./options";
import type { Strategy, StrategyStage, Structure } from "./stages";
import { STRATEGIES } from "./strategies/all";
import { crossEncoder } from "./strategies/post-retrieval/cross-encoder";
import { embedding } from "./strategies/pre-retrieval/embedding";
import { multiEmbed } from "./strategies/pre-retrieval/multi-embed";
import { STRUCTURES } from "./structures/all";
import defaultSource from "./default-profile.yaml";
import type { StructureType } from "./structures/base";

/** A profile's YAML once it has been checked. A step is a strategy's name, or a map from its name to its options. */
export type ProfileSource = { description?: string; structure: { type: string } & Options } & Partial<
  Record<StrategyStage, (string | Record<string, Options>)[]>
>;

export interface ProfileStep<Stage extends StrategyStage> {
  name: string;
  strategy: Strategy<Stage>;
  options: Options;
}

export interface Profile {
  name: string;
  structure: string;
  structureType: StructureType;
  structureOptions: Options & Tuning;
  /** All that decides what it stores, as JSON. */
  recipe: string;
  createStructure(holdings: ItemStore): Structure;
  steps: { [Stage in StrategyStage]: ProfileStep<Stage>[] };
  searchesByMeaning: boolean;
  usesReranker: boolean;
  /** A sentence, if it forgets entries or holds only part of them. */
  leavesOut?: string;
}

/** What the model allows, as far as this profile makes use of it. */
export function modeUnder({ searchesByMeaning }: Profile, report: ModeReport): ModeReport {
  return searchesByMeaning ? report : { ...report, mode: "keyword" };
}

export function defaultProfile(settings: Settings): Profile {
  return buildProfile(DEFAULT_PROFILE, defaultSource as ProfileSource, settings);
}

/** For `default`, which keeps nothing but the catalog's collection. */
export function structureOver(collection: Collection, profile: Profile): Structure {
  return profile.createStructure(new ItemStore(collection));
}

export function buildProfile(name: string, source: ProfileSource, settings: Settings, strategies = STRATEGIES): Profile {
  const { type, ...given } = source.structure;
  const structureType = STRUCTURES[type];
  const fusion = settings["retrieval.fusion"];
  const options: Options & Tuning = {
    ...structureType.defaults,
    ...given,
    ...(fusion !== "profile" && { fusion }),
    k: settings["retrieval.rrfK"],
    prefetch: settings["retrieval.prefetchMultiplier"],
  };
  const stepsOf = <Stage extends StrategyStage>(stage: Stage): ProfileStep<Stage>[] =>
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
  const losses = [
    structureType.leavesOut?.(options),
    ...[...steps["pre-insert"], ...steps["post-insert"]].map((step) => step.strategy.leavesOut?.(step.options)),
  ].filter(Boolean);
  return {
    name,
    leavesOut: losses.length > 0 ? `It ${[...new Set(losses)].join(", and ")}.` : undefined,
    recipe: JSON.stringify([type, structureType.shaping.map((key) => options[key]), insertion]),
    structure: type,
    structureType,
    structureOptions: options,
    createStructure: (holdings) => structureType.create(holdings, options),
    steps,
    searchesByMeaning: steps["pre-retrieval"].some(({ strategy }) => strategy === embedding || strategy === multiEmbed),
    usesReranker: steps["post-retrieval"].some(({ strategy }) => strategy === crossEncoder),
  };
}
