export const TEXT = { type: "string" };

export function listOf(items: object, most?: number): object {
  return { type: "array", items, ...(most !== undefined && { maxItems: most }) };
}

/** Strict endpoints want every key required, and no others allowed. */
export function objectOf(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}
