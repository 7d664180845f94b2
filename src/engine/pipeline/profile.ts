import { MemoryError } from "../core/errors";
import type { Settings } from "../core/settings";
import type { Collection } from "../index/collection";
import type { Layout } from "../store/layout";
import { BUILT_IN, type ProfileSource } from "./profile-source";
import type { Options, Strategy, StrategyStage, Structure } from "./stages";
import { STRATEGIES } from "./strategies/all";
import { STRUCTURES } from "./structures/all";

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

export async function loadProfile(settings: Settings, layout: Layout): Promise<Profile> {
  const name = settings.profile.trim().toLowerCase();
  const builtIn = BUILT_IN.get(name);
  if (builtIn) return buildProfile(name, builtIn, settings);
  const { ownProfiles, readProfile } = await import("./own-profiles");
  const own = ownProfiles(layout);
  const path = own.get(name);
  if (path) return buildProfile(name, readProfile(path, layout), settings);
  const choices = [...new Set([...BUILT_IN.keys(), ...own.keys()])].join(", ");
  throw new MemoryError("usage", `Unknown profile: "${name.slice(0, 60)}". The choices are ${choices}.`);
}

function buildProfile(name: string, source: ProfileSource, settings: Settings): Profile {
  const { type, ...given } = source.structure;
  const fusion = settings["retrieval.fusion"];
  const options = {
    ...STRUCTURES[type].defaults,
    ...given,
    ...(fusion !== "profile" && { fusion }),
    k: settings["retrieval.rrfK"],
    prefetch: settings["retrieval.prefetchMultiplier"],
  };
  const stepsOf = <Stage extends StrategyStage>(stage: Stage): Step<Stage>[] =>
    (source[stage] ?? []).map((step) => {
      const [strategyName, own] = typeof step === "string" ? [step, {}] : Object.entries(step)[0];
      const strategy: Strategy<Stage> = STRATEGIES[stage][strategyName];
      return { name: strategyName, strategy, options: { ...strategy.defaults, ...own } };
    });
  return {
    name,
    structure: type,
    createStructure: (collection) => STRUCTURES[type].create(collection, options),
    steps: {
      "pre-insert": stepsOf("pre-insert"),
      "post-insert": stepsOf("post-insert"),
      "pre-retrieval": stepsOf("pre-retrieval"),
      "post-retrieval": stepsOf("post-retrieval"),
    },
  };
}
