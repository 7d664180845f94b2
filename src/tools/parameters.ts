import { MemoryError } from "../platform/errors";
import { parseJson } from "../platform/json";
import { count, oneLine } from "../platform/strings";

export interface Parameter {
  /** `json` is a text, for which a model may send the object itself. */
  type: "text" | "json" | "count" | "list";
  description: string;
  required?: true;
  /** The choices to show a model. The engine takes other spellings too, and names the choices when it refuses one. */
  choices?: readonly string[];
  /** The most characters of a text, or items of a list. A higher count is taken as this. */
  most: number;
  /** Other names that models give it. */
  aliases?: readonly string[];
}

export type Parameters = Record<string, Parameter>;

type Value<Each extends Parameter> = { text: string; json: string; count: number; list: string[] }[Each["type"]];
export type Input<Own extends Parameters> = {
  [Name in keyof Own]: Value<Own[Name]> | (Own[Name]["required"] extends true ? never : undefined);
};

export const CALLER = {
  agent: { type: "text", description: "Your name, if not the client's. Not a filter.", most: 200 },
  session: { type: "text", description: "Your session id, if known. Not a filter.", most: 200 },
} as const satisfies Parameters;

export const QUERY = { type: "text", required: true, most: 8000 } as const;

export const PERIOD = {
  since: { type: "text", description: "A date, an ISO time, 7d, 12h or yesterday.", most: 200 },
  until: { type: "text", description: "As since.", most: 200 },
} as const satisfies Parameters;

const LONGEST_ITEM = 1000;
const SCHEMAS = {
  text: { type: "string" },
  json: { type: "string" },
  count: { type: "integer" },
  list: { type: "array", items: { type: "string" } },
};

export function inputSchema(own: Parameters): { type: "object"; properties: Record<string, object>; required: string[] } {
  const all = Object.entries<Parameter>({ ...own, ...CALLER });
  return {
    type: "object",
    properties: Object.fromEntries(
      all.map(([name, { type, choices, description }]) => [name, { ...SCHEMAS[type], enum: choices, description }]),
    ),
    required: all.filter(([, { required }]) => required).map(([name]) => name),
  };
}

/** Takes input as models send it: null or "" for absent, a number in quotes, one item for a list, a list as JSON text. */
export function readInput<Own extends Parameters>(parameters: Own, given: unknown): Input<Own> {
  const fields = (typeof given === "object" ? (given ?? {}) : {}) as Record<string, unknown>;
  const values = Object.entries(parameters).map(([name, parameter]) => {
    const written = [name, ...(parameter.aliases ?? [])].map((key) => fields[key]).find((value) => !isAbsent(value, parameter));
    const value = written === undefined ? undefined : READERS[parameter.type](written, name, parameter.most);
    if (parameter.required && isAbsent(value, parameter)) throw refusal(name, `is missing. Call again with it: ${parameter.description}`);
    return [name, value];
  });
  return Object.fromEntries(values) as Input<Own>;
}

function isAbsent(value: unknown, { required }: Parameter): boolean {
  if (typeof value === "string") return required ? value.trim() === "" : /^(null|undefined)?$/.test(value.trim());
  return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}

const READERS = { text: readText, json: readJson, count: readCount, list: readList };

function readText(written: unknown, name: string, most: number): string {
  const value: unknown = Array.isArray(written) && written.length === 1 ? written[0] : written;
  if (typeof value !== "string" && typeof value !== "number") throw refusal(name, "must be one string.");
  const text = String(value);
  if (text.length > most) throw refusal(name, `has ${count(text.length, "character")}. Shorten it to ${most.toLocaleString("en")}.`);
  return text.includes("\n") ? text : text.trim();
}

function readJson(written: unknown, name: string, most: number): string {
  return readText(typeof written === "object" ? JSON.stringify(written) : written, name, most);
}

function readCount(written: unknown, name: string, most: number): number {
  const value = typeof written === "string" || typeof written === "number" ? Math.floor(Number(written)) : NaN;
  if (!(value >= 1))
    throw refusal(name, `must be a number from 1 to ${most}, not ${oneLine(JSON.stringify(written), 40)}. It can be left out.`);
  return Math.min(value, most);
}

function readList(written: unknown, name: string, most: number): string[] {
  const items = (typeof written === "string" ? itemsIn(written) : [written].flat()).filter((item) => item !== null);
  const texts = [...new Set(items.map((item) => readText(item, `${name}[]`, LONGEST_ITEM).trim()))].filter(Boolean);
  if (texts.length > most) throw refusal(name, `has ${texts.length} items. Give at most ${most} in one call.`);
  return texts;
}

function itemsIn(text: string): unknown[] {
  // A path can start with a bracket, and is then no JSON.
  const listed = parseJson(text);
  return Array.isArray(listed) ? listed : text.split(/[,\n]/);
}

function refusal(name: string, problem: string): MemoryError {
  return new MemoryError("usage", `"${name}" ${problem}`);
}
