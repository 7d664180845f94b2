import { LARGEST_OPTION, type Configurable } from "./stages";
import { STRATEGIES } from "./strategies/all";
import { STRUCTURES } from "./structures/all";

function closed(properties: object, required?: string[]): object {
  return { type: "object", additionalProperties: false, required, properties };
}

function optionsOf({ defaults, choices = {} }: Configurable): object {
  const range = { minimum: 0, maximum: LARGEST_OPTION };
  return mapValues(defaults, (value, key) => ({
    type: typeof value,
    default: value,
    enum: choices[key],
    ...(typeof value === "number" && range),
  }));
}

function stageOf(strategies: Record<string, Configurable>): object {
  const names = Object.keys(strategies);
  const withOptions = { ...closed(mapValues(strategies, (strategy) => closed(optionsOf(strategy)))), minProperties: 1, maxProperties: 1 };
  return { type: "array", ...(names.length > 0 ? { items: { anyOf: [{ enum: names }, withOptions] } } : { maxItems: 0 }) };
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
