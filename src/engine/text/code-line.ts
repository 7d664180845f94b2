// Lines of code as they are compared. The tokens of anchors are not made here, since saved prints fix their form.

const TOKEN = /[\p{L}\p{M}\p{N}_]+|[^\s,;]/gu;

/** For finding a line again. Without all that a formatter might change: spacing, commas, semicolons and the kind of quote. Each token has a space on both sides. */
export function lineKeyOf(line: string): string {
  return joined(line.replace(/['`]/g, '"').match(TOKEN) ?? []);
}

/** For telling that an edit changed nothing. Unlike `lineKeyOf` it keeps inner commas and backticks, which may be the cure for an error. */
export function withoutLayout(text: string): string {
  return text.replace(/[\s;]|,(?=\s*(?:[)\]}]|$))/g, "").replaceAll("'", '"');
}

/** Several lines as one key, so that where they break does not count. */
export function joined(keys: string[]): string {
  const tokens = keys.map((key) => key.trim()).filter(Boolean);
  return tokens.length > 0 ? ` ${tokens.join(" ")} ` : "";
}

/** How much a line says, in letters and digits. */
export function weightOf(line: string): number {
  return line.replace(/[^\p{L}\p{N}]+/gu, "").length;
}

/** A blank line or a lone brace could be anywhere in a file. */
export function isWorded(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line);
}
