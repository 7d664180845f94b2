import { backticksBeyond, oneLine } from "../../platform/strings";

/** Ways to put someone's text into Markdown so that it stays text. */

export function codeSpan(text: string, longest?: number): string {
  const line = text.length > (longest ?? Infinity) || /\p{Cc}/u.test(text) ? oneLine(text, longest) : text;
  const [ticks, pad] = [backticksBeyond(line, 1), /^`|`$|^$/.test(line) ? " " : ""];
  return ticks + pad + line + pad + ticks;
}

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;

export function codeSpansIn(line: string): string[] {
  return Array.from(line.matchAll(CODE_SPAN), ([, , code]) => code.replace(/^ (.*) $/, "$1"));
}

/** One line in which code spans are the only markup. It is safe at the start of a bullet or a heading. */
export function inline(text: string): string {
  const line = oneLine(text);
  const escape = (words: string): string => words.replace(/[\\`*[\]<~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
  let [result, end] = ["", 0];
  for (const { 0: span, index } of line.matchAll(CODE_SPAN)) {
    result += escape(line.slice(end, index)) + span;
    end = index + span.length;
  }
  return (result + escape(line.slice(end))).replace(/^[#>+=-]/, "\\$&").replace(/^(\d+)([.)])(?= )/, "$1\\$2");
}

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
