import { withoutCitations } from "../../api/citations";
import { withoutPinMark, type Entry } from "../../api/entry";
import { BULLETED, CHECKBOX, FENCED_BLOCK, hasScheme, openingBlockOf, withoutLinks, withProseChanged } from "../../platform/markdown";

/** A line with a cross in brackets, and all that is nested under it. */
const CROSSED = /^( *)(\S+ +\[[xX]\].*)(?:\n+\1[ \t]+\S.*)*\n?/gm;

/** An entry's text without what a model has no use for: settled items, local link targets, escapes, blank lines and a record's fences. Code stays as written. */
export function plainText({ text, layer }: Entry): string {
  const plain = withProseChanged(text, (prose) => {
    const open = prose.replace(CROSSED, (all, _, line: string) => (CHECKBOX.test(line) ? "" : all));
    const words = withoutLinks(withoutCitations(withoutPinMark(open)), (label, target, link) => (hasScheme(target) ? link : label));
    return words.split("\n").filter((line) => BULLETED.test(line)).length > 1 ? words : words.replace(BULLETED, "");
  });
  return (layer === "raw" ? plain.replace(FENCED_BLOCK, (block) => openingBlockOf(block)?.code ?? block) : plain)
    .split("\n")
    .flatMap((line) => line.trimEnd() || [])
    .join("\n");
}
