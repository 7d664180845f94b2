import type { Entry } from "../../api/entry";
import { FENCED_BLOCK, withoutAddresses, withoutBold, withoutLinks } from "../../platform/markdown";
import { capitalised } from "../../platform/strings";
import { headingOf, roleOf } from "../records/roles";
import { LONGEST_TEXT } from "./terms";

/** Who "I" and "we" are. */
export function speakerOf(entry: Entry): string {
  return roleOf(entry) === "turn" ? (entry.speaker ? capitalised(entry.speaker) : headingOf(entry)) : (entry.agent ?? "team");
}

/** The fenced blocks of a text, whole. */
export function codeBlocksOf(text: string): string[] {
  return text.slice(0, LONGEST_TEXT).match(FENCED_BLOCK) ?? [];
}

/** A text without its code blocks, addresses, link brackets and emphasis. */
export function plainProse(text: string): string {
  const prose = text.slice(0, LONGEST_TEXT).replace(FENCED_BLOCK, "");
  return withoutAddresses(withoutBold(withoutLinks(prose))).replace(/<!--.*?-->|[[\]]/g, "");
}
