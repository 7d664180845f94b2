import { MemoryError } from "../../platform/errors";
import { plainName } from "../../platform/strings";
import { LARGEST_OPTION, LONGEST_LIST, type Configurable, type Options, type OptionValue } from "../ranking/options";
import type { ProfileSource } from "../ranking/profile";
import type { StrategyStage } from "../ranking/stages";
import { STRATEGIES } from "../ranking/strategies/all";
import { STRUCTURES } from "../ranking/structures/all";
import { checkFit } from "./check-fit";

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
  checkFit(source);
  return source;
}

function stepAt(stage: StrategyStage, step: unknown): Record<string, Options> {
  const pairs: [string, unknown][] = typeof step === "string" ? [[step, {}]] : Object.entries(mapAt(`A step of ${stage}`, step));
  if (pairs.length !== 1) refuse(`A step of ${stage} must name one strategy. Indent its options further than its name.`);
  const [[written, options]] = pairs;
  const strategies: Record<string, Configurable> = STRATEGIES[stage];
  const home = Object.entries(STRATEGIES).find(([, each]) => Object.hasOwn(each, written))?.[0];
  if (home && home !== stage) refuse(`${written} belongs in ${home}, not in ${stage}.`);
  const name = oneOf(`A strategy of ${stage}`, written, Object.keys(strategies));
  return { [name]: optionsAt(name, options ?? {}, strategies[name]) };
}

function optionsAt(owner: string, given: unknown, { defaults, choices = {}, ranges = {} }: Configurable): Options {
  const checked = Object.entries(mapAt(owner, given, Object.keys(defaults))).map(([key, value]) => [
    key,
    valueAt(`${key} of ${owner}`, value, defaults[key], choices[key], ranges[key]),
  ]);
  return Object.fromEntries(checked) as Options;
}

/** `like` is the option's default. The choices of a map are its keys. */
function valueAt(
  where: string,
  value: unknown,
  like: OptionValue,
  choices?: readonly string[],
  [least, most] = [0, LARGEST_OPTION] as readonly number[],
): unknown {
  if (Array.isArray(like)) {
    const list: unknown[] = Array.isArray(value) ? value : [value];
    if (list.length > LONGEST_LIST || (list.length === 0 && like.length > 0))
      refuse(`${where} must be a list of 1 to ${LONGEST_LIST} values.`);
    return list.map((each) => valueAt(where, each, like[0] ?? "", choices));
  }
  if (typeof like === "object") {
    const lists = Object.entries(mapAt(where, value, [...(choices ?? [])]));
    return Object.fromEntries(lists.map(([key, list]) => [key, valueAt(`${key} in ${where}`, list, [])]));
  }
  if (choices) return oneOf(where, value, choices);
  if (typeof like === "number" && !(typeof value === "number" && value >= least && value <= most))
    refuse(`${where} must be a number from ${least} to ${most}, not ${shown(value)}.`);
  // Those that start at 1 are counts.
  if (least >= 1 && !Number.isInteger(value)) refuse(`${where} must be a whole number, not ${shown(value)}.`);
  if (typeof value !== typeof like)
    refuse(`${where} must be ${typeof like === "boolean" ? "true or false" : "text"}, not ${shown(value)}.`);
  return value;
}

/** With its keys as we spell them, when they are known. */
function mapAt(where: string, value: unknown, keys?: string[]): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    refuse(`${where} must be "key: value" lines, not ${shown(value)}.`);
  const spelled = (key: string): string => (keys ? oneOf(`A key of ${where.replace(/^The/, "the")}`, key, keys) : key.toLowerCase());
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [spelled(key), each]));
}

/** Letter case, spaces, `-` and `_` make no difference. */
function oneOf(what: string, given: unknown, choices: readonly string[]): string {
  const choice = choices.find((each) => typeof given === "string" && plainName(each) === plainName(given));
  const offer = choices.length > 0 ? `The choices are ${choices.join(", ")}.` : "There are none to choose from.";
  return choice ?? refuse(`${what} ${given === undefined ? "is missing" : `cannot be ${shown(given)}`}. ${offer}`);
}

function shown(value: unknown): string {
  if (typeof value !== "object") return JSON.stringify(value).slice(0, 60);
  return value === null ? "nothing" : Array.isArray(value) ? "a list" : "a map";
}

function refuse(message: string): never {
  throw new MemoryError("usage", message);
}
