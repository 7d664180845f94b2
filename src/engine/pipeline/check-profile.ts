import { MemoryError } from "../core/errors";
import type { ProfileSource } from "./profile-source";
import { LARGEST_OPTION, type Configurable, type Options, type StrategyStage } from "./stages";
import { STRATEGIES } from "./strategies/all";
import { STRUCTURES } from "./structures/all";

/** A profile can come with a repository, and every step costs time in each search. */
const MOST_STEPS = 20;

/** Throws an error that names the key and what it may hold. */
export function checkProfile(written: unknown): ProfileSource {
  const { description, structure, ...stages } = mapAt("The profile", written, ["description", "structure", ...Object.keys(STRATEGIES)]);
  if (description && typeof description !== "string") refuse("description must be text.");
  const { type, ...options } = typeof structure === "string" ? { type: structure } : mapAt("structure", structure ?? {});
  const name = oneOf("structure.type", type, Object.keys(STRUCTURES));
  const source: ProfileSource = {
    description: (description as string) || undefined,
    structure: { ...optionsAt("structure", options, STRUCTURES[name]), type: name },
  };
  for (const [stage, steps] of Object.entries(stages) as [StrategyStage, unknown][]) {
    const list = typeof steps === "string" ? [steps] : (steps ?? []);
    if (!Array.isArray(list) || list.length > MOST_STEPS)
      refuse(`${stage} must be a list of up to ${MOST_STEPS} strategies, each after a "- ".`);
    source[stage] = list.map((step: unknown) => stepAt(stage, step));
  }
  return source;
}

function stepAt(stage: StrategyStage, step: unknown): Record<string, Options> {
  const pairs = typeof step === "string" ? [[step, {}]] : Object.entries(mapAt(`A step of ${stage}`, step));
  if (pairs.length !== 1) refuse(`A step of ${stage} must name one strategy. Indent its options further than its name.`);
  const strategies: Record<string, Configurable> = STRATEGIES[stage];
  const name = oneOf(`A strategy of ${stage}`, pairs[0][0], Object.keys(strategies));
  return { [name]: optionsAt(name, pairs[0][1] ?? {}, strategies[name]) };
}

function optionsAt(owner: string, given: unknown, { defaults, choices = {} }: Configurable): Options {
  const checked = Object.entries(mapAt(owner, given, Object.keys(defaults))).map(([key, value]) => {
    const [where, kind, allowed] = [`${key} of ${owner}`, typeof defaults[key], choices[key]];
    if (allowed) return [key, oneOf(where, value, allowed)];
    if (kind === "number" && !(typeof value === "number" && value >= 0 && value <= LARGEST_OPTION))
      refuse(`${where} must be a number from 0 to ${LARGEST_OPTION}, not ${shown(value)}.`);
    if (typeof value !== kind) refuse(`${where} must be a ${kind}, not ${shown(value)}.`);
    return [key, value];
  });
  return Object.fromEntries(checked) as Options;
}

/** With its keys as we spell them, when they are known. */
function mapAt(where: string, value: unknown, keys?: string[]): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    refuse(`${where} must be "key: value" lines, not ${shown(value)}.`);
  const spelled = (key: string): string => (keys ? oneOf(`A key of ${where.replace(/^The/, "the")}`, key, keys) : key.toLowerCase());
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [spelled(key), each]));
}

/** Letter case, and `-` for `_`, make no difference. */
function oneOf(what: string, given: unknown, choices: readonly string[]): string {
  const plain = (name: string): string => name.trim().toLowerCase().replaceAll("-", "_");
  const choice = choices.find((each) => typeof given === "string" && plain(each) === plain(given));
  const offer = choices.length > 0 ? `The choices are ${choices.join(", ")}.` : "There are none to choose from.";
  return choice ?? refuse(`${what} ${given === undefined ? "is missing" : `cannot be ${shown(given)}`}. ${offer}`);
}

function shown(value: unknown): string {
  return typeof value === "object"
    ? value === null
      ? "nothing"
      : Array.isArray(value)
        ? "a list"
        : "a map"
    : JSON.stringify(value).slice(0, 60);
}

function refuse(message: string): never {
  throw new MemoryError("usage", message);
}
