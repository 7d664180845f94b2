import { MemoryError } from "./errors";

/** What a value from outside must be. */
export interface Check {
  name: string;
  fits: (value: unknown) => boolean;
}

export const text: Check = { name: "a text", fits: (value) => typeof value === "string" };
export const whole: Check = { name: "a whole number above 0", fits: (value) => Number.isSafeInteger(value) && (value as number) > 0 };
export const texts: Check = { name: "a list of texts", fits: (value) => Array.isArray(value) && value.every(text.fits) };

export function optional({ name, fits }: Check): Check {
  return { name, fits: (value) => value === undefined || fits(value) };
}

export const maybeText = optional(text);

export function oneOf(choices: readonly string[]): Check {
  return { name: `one of ${choices.join(", ")}`, fits: (value) => choices.includes(value as string) };
}

export function checked<Value>(field: string, value: Value, { name, fits }: Check): Value {
  if (!fits(value)) throw new MemoryError("usage", `"${field}" must be ${name}.`);
  return value;
}

/** Only the fields that the shape lists, so that nothing else gets through. */
export function checkFields<Fields extends object>(given: Fields, shape: { [Name in keyof Fields]?: Check }): Fields {
  const checks = Object.entries(shape) as [string & keyof Fields, Check][];
  const fields = checks.map(([field, check]) => [field, checked(field, given[field], check)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Fields;
}
