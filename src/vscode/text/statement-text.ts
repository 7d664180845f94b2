import { withoutCitations } from "../../api/citations";
import { CHECKBOX, splitNested, unescaped } from "../../platform/markdown";
import { clip } from "../../platform/strings";
import { flatten } from "./entry-text";

const LONGEST = 2000;

/** Markdown as one line to read: no checkbox, no escapes, and none of the links to its sources. */
export function readable(markdown: string): string {
  const bare = withoutCitations(clip(markdown, LONGEST).replace(CHECKBOX, ""), { ofAnyFile: true });
  return flatten(unescaped(bare));
}

/** A bullet's own words, then those of each bullet under it. */
export function bulletTextsOf(markdown: string): string[] {
  return splitNested(markdown).map(readable);
}

/** Two statements in one line. When they are much alike, what differs comes first, or a narrow row would show only what they share. */
export function contrast(one: string, other: string): string {
  const [left, right] = [one, other].map((text) => text.split(" "));
  const shared = (a: string[], b: string[]): number => {
    // Each side keeps at least one word of its own.
    const most = Math.min(a.length, b.length) - 1;
    return a.findIndex((word, at) => at >= most || word !== b[at]);
  };
  const head = shared(left, right);
  const tail = shared(left.slice(head).reverse(), right.slice(head).reverse());
  if (head + tail < left.length / 2) return `${one} ↔ ${other}`;
  const own = (words: string[]): string =>
    words
      .slice(head, words.length - tail)
      .join(" ")
      .replace(/\.$/, "");
  return `${own(left)} ↔ ${own(right)}: ${[...left.slice(0, head), "…", ...left.slice(left.length - tail)].join(" ")}`;
}
