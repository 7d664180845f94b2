import type { Report, Rule } from "./masks";

// eslint-disable-next-line no-control-regex -- the escape character is what this looks for
const COLOUR_CODE = /(?:\x1b|\\u001[bB])\[[\d;:]{0,40}[mK]/g;

/** Runs a rule on the text without its terminal colour codes too, since a highlighter can put them inside a key. */
export function seeingThroughColours(rule: Rule): Rule {
  return (text: string, report: Report): void => {
    const plain = text.includes("\x1b") || text.includes("\\u001") ? text.replace(COLOUR_CODE, "") : text;
    if (plain.length === text.length) return rule(text, report);
    const origins = new Uint32Array(plain.length);
    let from = 0;
    let to = 0;
    for (const code of text.matchAll(COLOUR_CODE)) {
      while (from < code.index) origins[to++] = from++;
      from += code[0].length;
    }
    while (from < text.length) origins[to++] = from++;
    rule(plain, (start, end, kind) => {
      if (end > start) report(origins[start], origins[end - 1] + 1, kind);
    });
    rule(text, report);
  };
}
