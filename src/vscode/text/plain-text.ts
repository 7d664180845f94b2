import { PUNCTUATION } from "../../platform/markdown";

const ZERO_WIDTH_SPACE = "\u200b";

/** For quick picks, the status bar and notifications, which would turn `$(name)` into an icon and `[a](command:b)` into a link. */
export function inert(text: string): string {
  return text.replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

/** Markdown that renders as exactly this text. */
export function escapeMarkdown(text: string): string {
  return inert(text).replace(new RegExp(PUNCTUATION, "g"), "\\$&");
}
