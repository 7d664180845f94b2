import type { Rule } from "./masks";
import { ReducedText } from "./reduced-text";

// eslint-disable-next-line no-control-regex -- the escape character is what this looks for
const COLOUR_CODE = /(?:\x1b|\\u001[bB])\[[\d;:]{0,40}[mK]/g;

/** Runs a rule on the text without its terminal colour codes too, since a highlighter can put them inside a key. */
export function seeingThroughColours(rule: Rule): Rule {
  return (text, report) => {
    const plain = (text.includes("\x1b") || text.includes("\\u001")) && new ReducedText(text, COLOUR_CODE);
    if (plain && plain.text.length < text.length) {
      rule(plain.text, (start, end, kind) => {
        if (end > start) report(...plain.spanOf(start, end), kind);
      });
    }
    rule(text, report);
  };
}
