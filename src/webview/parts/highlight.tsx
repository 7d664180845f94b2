import type { ComponentChild } from "preact";
import { highlightsIn } from "../../api/highlights";

export function highlighted(text: string, words: string[]): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let at = 0;
  for (const [start, end] of highlightsIn(text, words)) {
    parts.push(text.slice(at, start), <mark>{text.slice(start, end)}</mark>);
    at = end;
  }
  return [...parts, text.slice(at)];
}
