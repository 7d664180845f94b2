import { LARGEST_OPTION, LONGEST_LIST, type Configurable, type OptionValue } from "./options";
import { STRATEGIES } from "./strategies/all";
import { STRUCTURES } from "./structures/all";

function closed(properties: object, required?: string[]): object {
  return { type: "object", additionalProperties: false, required, properties };
}

function optionsOf({ defaults, choices = {}, ranges = {} }: Configurable): object {
  return mapValues(defaults, (value, key) => ({ ...typeOf(value, choices[key], ranges[key]), default: value }));
}

function typeOf(like: OptionValue, choices?: readonly string[], [minimum, maximum] = [0, LARGEST_OPTION] as readonly number[]): object {
  if (Array.isArray(like)) return { type: "array", items: typeOf(like[0] ?? "", choices), maxItems: LONGEST_LIST };
  if (typeof like === "object") return closed(Object.fromEntries((choices ?? []).map((key) => [key, typeOf([])])));
  return typeof like === "number" ? { type: minimum >= 1 ? "integer" : "number", minimum, maximum } : { type: typeof like, enum: choices };
}

function stageOf(strategies: Record<string, Configurable>): object {
  const names = Object.keys(strategies);
  const withOptions = { ...closed(mapValues(strategies, (strategy) => closed(optionsOf(strategy)))), minProperties: 1, maxProperties: 1 };
  return { type: "array", items: { anyOf: [{ enum: names }, withOptions] } };
}

function mapValues<Value>(record: Record<string, Value>, change: (value: Value, key: string) => object): object {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

/** For completion in the editor. `npm run generate` writes it to a file. */
export const PROFILE_SCHEMA = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "A Workspace Memory profile",
  ...closed(
    {
      description: { type: "string" },
      structure: {
        anyOf: [
          { enum: Object.keys(STRUCTURES) },
          ...Object.entries(STRUCTURES).map(([type, structure]) => closed({ type: { const: type }, ...optionsOf(structure) }, ["type"])),
        ],
      },
      ...mapValues<Record<string, Configurable>>(STRATEGIES, stageOf),
    },
    ["structure"],
  ),
};
