/** Nothing for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Damaged bookkeeping holds nothing. */
export function objectIn(json: string): object {
  return { ...(parseJson(json) as object | undefined) };
}

/** Empty for anything but a list. */
export function listIn(json: string): unknown[] {
  const value = parseJson(json);
  return Array.isArray(value) ? value : [];
}
