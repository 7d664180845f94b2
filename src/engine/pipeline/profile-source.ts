import defaultProfile from "./profiles/default.yaml";
import nanobot from "./profiles/nanobot.yaml";
import type { Options, StrategyStage } from "./stages";

/** A profile's YAML once it has been checked. A step is a strategy's name, or a map from its name to its options. */
export type ProfileSource = { description?: string; structure: { type: string } & Options } & Partial<
  Record<StrategyStage, (string | Record<string, Options>)[]>
>;

export const BUILT_IN = new Map(Object.entries({ default: defaultProfile, nanobot }) as [string, ProfileSource][]);
