import { fieldsOf, listAt, numberAt, textAt } from "../fields";
import { SYSTEM_PROMPT, type HeadlessHost } from "./headless";

const PROMPT_COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

export const claudeCodeHeadless: HeadlessHost = {
  program: "claude",
  ownTokens: 500,
  launch: (model) => ({
    args: [
      ...["-p", "--safe-mode", "--strict-mcp-config", "--tools", "", "--no-session-persistence", "--system-prompt", SYSTEM_PROMPT],
      ...["--output-format", "stream-json", "--verbose", ...(model ? [`--model=${model}`] : [])],
    ],
    // A digest that a hook started has these from the person's session.
    env: { CLAUDECODE: undefined, CLAUDE_PROJECT_DIR: undefined, CLAUDE_CODE_SSE_PORT: undefined, DISABLE_AUTOUPDATER: "1" },
  }),
  read(line, reply) {
    const message = fieldsOf(line.message);
    const stop = message.stop_reason ?? line.stop_reason;
    if (stop === "max_tokens" || line.error === "max_output_tokens") reply.fault = "cut-off";
    if (stop === "refusal") reply.fault = "declined";
    if (line.type === "assistant") {
      if (listAt(message, "content").some((block) => textAt(fieldsOf(block), "type")?.endsWith("tool_use"))) reply.fault = "tool-call";
      reply.model ??= textAt(message, "model");
    }
    if (line.type !== "result") return;
    const usage = fieldsOf(line.usage);
    reply.text = textAt(line, "result") ?? "";
    reply.promptTokens = PROMPT_COUNTS.reduce((sum, key) => sum + (numberAt(usage, key) ?? 0), 0);
    reply.completionTokens = numberAt(usage, "output_tokens");
    reply.ended = line.is_error ? "badly" : "well";
    if (line.is_error && /prompt is too long/i.test(reply.text)) reply.fault = "too-long";
  },
};
