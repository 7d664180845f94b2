import { MemoryError } from "./errors";

/** What a value from outside must be. */
export interface FieldCheck {
  name: string;
  fits: (value: unknown) => boolean;
}

export const text: FieldCheck = { name: "a text", fits: (value) => typeof value === "string" };
export const whole: FieldCheck = { name: "a whole number above 0", fits: (value) => Number.isSafeInteger(value) && (value as number) > 0 };
export const texts: FieldCheck = { name: "a list of texts", fits: (value) => Array.isArray(value) && value.every(text.fits) };

export function optional({ name, fits }: FieldCheck): FieldCheck {
  return { name, fits: (value) => value === undefined || fits(value) };
}

export const maybeText = optional(text);

export function oneOf(choices: readonly string[]): FieldCheck {
  return { name: `one of ${choices.join(", ")}`, fits: (value) => choices.includes(value as string) };
}

export function checked<Value>(field: string, value: Value, { name, fits }: FieldCheck): Value {
  if (!fits(value)) throw new MemoryError("usage", `"${field}" must be ${name}.`);
  return value;
}

/** Only the fields that the shape lists, so that nothing else gets through. */
export function checkFields<Fields extends object>(given: Fields, shape: { [Name in keyof Fields]?: FieldCheck }): Fields {
  const checks = Object.entries(shape) as [string & keyof Fields, FieldCheck][];
  const fields = checks.map(([field, check]) => [field, checked(field, given[field], check)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Fields;
}
