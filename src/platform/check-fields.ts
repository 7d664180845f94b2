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

/** Only the fields that the shape lists, so that nothing else gets through. */
export function checkFields<Fields extends object>(given: Fields, shape: { [Name in keyof Fields]?: Check }): Fields {
  const fields = (Object.entries(shape) as [string, Check][]).map(([field, { name, fits }]) => {
    const value = given[field as keyof Fields];
    if (!fits(value)) throw new MemoryError("usage", `"${field}" must be ${name}.`);
    return [field, value] as const;
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Fields;
}
