import type { Source } from "../../api/archive";
import { splitLines } from "../../platform/decode-text";
import { PUNCTUATION } from "../../platform/markdown";

/** Wherever it stands, also in code: erasing must not miss a form. */
const ESCAPING = new RegExp(String.raw`\\(?=${PUNCTUATION})`, "g");

/** The text, and how JSON may have escaped it. */
export function escapedForms(text: string): string[] {
  const inJson = JSON.stringify(text).slice(1, -1);
  return [text, inJson, inJson.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)];
}

/** Lower case, with every character where it was. */
export function folded(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

/** Of a text that someone gave to be found. */
export function linesOfPhrase(phrase: string): string[] {
  return splitLines(phrase.trim());
}

/** Finds it in any letter case, and also as JSON or a digest would have escaped it. */
export function matcherFor(phrase: string): (written: string) => boolean {
  const text = linesOfPhrase(phrase).join("\n");
  const forms = [...new Set([text, folded(text)].flatMap(escapedForms).map(folded))];
  return (written) => [written, written.replace(ESCAPING, "")].map(folded).some((each) => forms.some((form) => each.includes(form)));
}

export function matchingLines(path: string, lines: string[], text: string): Source[] {
  const [span, holds] = [linesOfPhrase(text).length, matcherFor(text)];
  return lines.flatMap((_, at) =>
    holds(lines.slice(at, at + span).join("\n")) ? { path, startLine: at + 1, endLine: Math.min(at + span, lines.length) } : [],
  );
}
