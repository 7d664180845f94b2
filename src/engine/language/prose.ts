import { FENCED_BLOCK, withoutAddresses, withoutBold, withoutLinks } from "../../platform/markdown";
import { LONGEST_TEXT } from "./terms";

/** The fenced blocks of a text, whole. */
export function codeBlocksOf(text: string): string[] {
  return text.slice(0, LONGEST_TEXT).match(FENCED_BLOCK) ?? [];
}

/** A text without its code blocks, addresses, link brackets and emphasis. */
export function plainProse(text: string): string {
  const prose = text.slice(0, LONGEST_TEXT).replace(FENCED_BLOCK, "");
  return withoutAddresses(withoutBold(withoutLinks(prose))).replace(/<!--.*?-->|[[\]]/g, "");
}
