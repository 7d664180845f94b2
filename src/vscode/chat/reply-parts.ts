import type { Source } from "../../api/archive";
import { fenced, FENCED_BLOCK, LIST_MARK, openingBlockOf } from "../../platform/markdown";
import type { MemoryRoot } from "../roots/memory-root";
import { REMEDIES, type Remedy } from "../status/remedies";
import { flatten } from "../text/entry-text";
import { escapeMarkdown } from "../text/plain-text";

/** The only commands that a reply can run, and only from a button. Its Markdown is untrusted, so no link in it runs any. */
export type ReplyCommand = (typeof REMEDIES)[Remedy]["command"] | "workbench.action.chat.open";

export interface CitedPlace extends Source {
  root: MemoryRoot;
}

export interface Button {
  title: string;
  command: ReplyCommand;
  arguments?: unknown[];
}

/** Markdown, a link to lines of a memory file, or a button. */
export type ReplyPart = string | CitedPlace | Button;

const BETWEEN_PARAGRAPHS = new RegExp(String.raw`\n\s*\n|\n(?= *(?:${LIST_MARK} |\|))`);

export function placeAt(root: MemoryRoot, path: string, startLine: number, endLine = startLine): CitedPlace {
  return { root, path, startLine, endLine };
}

/** A button that asks this as the next turn. */
export function askButton(title: string, prompt: string): Button {
  return { title, command: "workbench.action.chat.open", arguments: [{ query: `@memory ${prompt}` }] };
}

export function pageButton(title: string, reference: string): Button {
  return askButton(title, `/raw ${reference}`);
}

/** A note's paragraphs, items and code, with nothing left in them that renders as HTML, an image or a link. */
export function asText(markdown: string): string {
  const at = markdown.search(FENCED_BLOCK);
  const block = at >= 0 && openingBlockOf(markdown.slice(at));
  if (block) return `${asText(markdown.slice(0, at))}\n\n${fenced(block.code, block.language)}${asText(block.rest)}`;
  const paragraphs = markdown.split(BETWEEN_PARAGRAPHS).flatMap((each) => escapeMarkdown(flatten(each)) || []);
  return paragraphs.length > 0 ? `\n\n> ${paragraphs.join("\n>\n> ")}` : "";
}

export function remedyButton(remedy: Remedy, folder?: string): Button {
  const { title, command } = REMEDIES[remedy];
  return { title, command, arguments: [folder] };
}
