import type { Entry } from "../../api/entry";
import { FENCED_BLOCK } from "../../platform/markdown";
import { capitalised } from "../../platform/strings";
import { headingOf, roleOf } from "../records/roles";
import { LONGEST_TEXT } from "./terms";

const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });
/** The segmenter copies its input for each segment, so it gets a line at a time, and no endless one. */
const LINE = new RegExp(`[^\\n]{1,${LONGEST_TEXT}}\\n?|\\n`, "g");
/** A line that was only wrapped: the next starts in lower case, or this one is full and the next starts no block. */
const WRAP = /\n(?<=[^\s.!?:`|]\n)(?:(?= {0,8}\p{Ll})|(?<=.{60}\n)(?= {0,8}[\p{L}("[]))/gu;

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
  return text
    .slice(0, LONGEST_TEXT)
    .replace(FENCED_BLOCK, "")
    .replace(/(?<=\])\([^()\s]*\)|\bhttps?:\/\/\S+|<!--.*?-->/g, "")
    .replace(/[[\]]|\*\*/g, "");
}

function unwrapped(text: string): string {
  return text.replace(WRAP, " ");
}

/** With the space after each, so that they join up to the text. A list's number stays with what it numbers. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let [from, to] = [0, 0];
  for (const [line] of unwrapped(text).matchAll(LINE)) {
    for (const { segment } of SENTENCES.segment(line)) {
      to += segment.length;
      if (segment.trim() === "" && from === to - segment.length && sentences.length > 0) sentences[sentences.length - 1] += segment;
      else if (/\p{L}/u.test(segment) || to === text.length) sentences.push(text.slice(from, to));
      else continue;
      from = to;
    }
  }
  return sentences;
}
