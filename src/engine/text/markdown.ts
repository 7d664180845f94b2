/** A YAML value that reads back as this text. */
function yamlText(text: string): string {
  return /^[\p{L}\p{N}][\p{L}\p{N}_./+-]*(:\d[\d:+-]*)?$/u.test(text) ? text : JSON.stringify(text);
}

/** Empty for a field that has no value. */
export function yamlField(key: string, value: string | number | string[] = []): string {
  if (!Array.isArray(value)) return `${key}: ${yamlText(String(value))}`;
  return value.length > 0 ? [`${key}:`, ...value.map((item) => `  - ${yamlText(item)}`)].join("\n") : "";
}

export function frontMatter(fields: Record<string, string | number | string[] | undefined>): string {
  return frontMatterOfLines(Object.entries(fields).flatMap(([key, value]) => yamlField(key, value) || []));
}

/** For lines that are YAML already. */
export function frontMatterOfLines(lines: string[]): string {
  return ["---", ...lines, "---", ""].join("\n");
}

export { codeSpan, inline } from "../../platform/markdown";
