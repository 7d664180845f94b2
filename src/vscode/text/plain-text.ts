const ZERO_WIDTH_SPACE = "\u200b";

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** For quick picks, the status bar and notifications, which would turn `$(name)` into an icon and `[a](command:b)` into a link. */
export function inert(text: string): string {
  return text.replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

/** Markdown that renders as exactly this text. */
export function escapeMarkdown(text: string): string {
  return inert(text).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** A code block that nothing in the text can close. */
export function fenced(text: string, language = ""): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function clip(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text
        .slice(0, length - 1)
        .replace(/[\ud800-\udbff]$/, "")
        .trimEnd()}…`;
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? one : many}`;
}
