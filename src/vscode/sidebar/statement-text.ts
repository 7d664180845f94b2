import { flatten } from "../text/entry-text";
import { clip } from "../text/plain-text";

const CHECKBOX = /^(?:[-*+]|\d+[.)]) +\[([ xX])\](?:\s+|$)/;
const CITATIONS = / \((?:(?:\[(?:\\.|[^\]\\\n])*\]\([^()\s]*\)|[^,()[\n]*, record removed)(?:, |(?=\))))+\)/g;
const CODE_OR_ESCAPE = /`[^`\n]+`|\\([!-/:-@[-`{-~])/g;
const NESTED_ITEM = /\n[ \t]+(?=(?:[-*+]|\d+[.)]) )/;
const LONGEST = 2000;

/** Whether an entry that is one task is done. A list of several has no one answer. */
export function isDone(text: string): boolean | undefined {
  const mark = CHECKBOX.exec(text)?.[1];
  return mark === undefined || /\n(?:[-*+]|\d+[.)]) /.test(text) ? undefined : mark !== " ";
}

/** Markdown as one line to read: no checkbox, no escapes, and none of the links to its sources. */
export function readable(markdown: string): string {
  const bare = clip(markdown, LONGEST).replace(CHECKBOX, "").replace(CITATIONS, "");
  return flatten(bare.replace(CODE_OR_ESCAPE, (code, escaped?: string) => escaped ?? code));
}

/** A bullet's own words, then those of each bullet under it. */
export function statementsOf(markdown: string): string[] {
  return markdown.split(NESTED_ITEM).map(readable);
}
