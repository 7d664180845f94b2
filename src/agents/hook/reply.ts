import type { Happening } from "./payload";

/** Claude Code swaps a longer text for the path of a file. */
const LONGEST_CONTEXT = 9500;

/** One JSON object in the host's own shape, or nothing. Codex refuses any key that it does not know. */
export function replyTo({ host, name, moment, isCopilotCli }: Happening, context = ""): object | undefined {
  if (host === "cursor" && moment === "prompt") return { continue: true };
  if (context === "" || context.length > LONGEST_CONTEXT) return undefined;
  if (host === "cursor") return { additional_context: context };
  if (isCopilotCli) return { additionalContext: context };
  return { hookSpecificOutput: { hookEventName: name, additionalContext: context } };
}
