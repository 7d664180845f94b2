import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { fieldsOf, numberAt, textAt } from "../fields";
import { codexFolder } from "./codex-transcript";
import { SYSTEM_PROMPT, type HeadlessHost } from "./headless";

/** No flag takes all tools away. As settings, unlike with `--disable`, a name that this version lacks is no error. */
const FEATURES_OFF = [
  ...["hooks", "apps", "plugins", "memories", "shell_tool", "shell_snapshot", "unified_exec", "multi_agent", "multi_agent_v2", "goals"],
  ...[
    "browser_use",
    "computer_use",
    "image_generation",
    "view_image",
    "sleep_tool",
    "tool_suggest",
    "daemon_auto_start",
    "code_mode",
    "code_mode_host",
  ],
];
const SETTINGS = [
  "web_search=disabled",
  "notify=[]",
  "project_doc_max_bytes=0",
  "agents.enabled=false",
  "skills.include_instructions=false",
];
const NOT_TOOLS: unknown[] = ["agent_message", "reasoning", "error"];

export const codexHeadless: HeadlessHost = {
  program: "codex",
  ownTokens: 5000,
  launch: (model) => ({
    args: [
      ...["exec", "--ephemeral", "--json", "--skip-git-repo-check", "--sandbox", "read-only", ...(model ? [`--model=${model}`] : [])],
      ...[
        ...SETTINGS,
        ...FEATURES_OFF.map((name) => `features.${name}=false`),
        `instructions=${SYSTEM_PROMPT}`,
        `mcp_servers={${serverNames()
          .map((name) => `${JSON.stringify(name)}={enabled=false}`)
          .join()}}`,
      ].flatMap((setting) => ["-c", setting]),
      "-",
    ],
    env: { RUST_LOG: "off,codex_core::stream_events_utils=info" },
  }),
  // Its JavaScript tool is offered even though it cannot run, and a call to it shows only in the log.
  loggedToolCall: /\bToolCall: /,
  read(line, reply) {
    const [item, usage] = [fieldsOf(line.item), fieldsOf(line.usage)];
    if (item.type && !NOT_TOOLS.includes(item.type)) reply.fault = "tool-call";
    if (line.type === "item.completed" && item.type === "agent_message") reply.text = textAt(item, "text") ?? "";
    if (line.type === "turn.failed") reply.ended = "badly";
    if (line.type !== "turn.completed") return;
    reply.promptTokens = numberAt(usage, "input_tokens");
    reply.completionTokens = numberAt(usage, "output_tokens");
    reply.ended = "well";
  },
};

/** The person's configuration stays in force, since it says which service gets the text. So its servers are turned off by name. */
function serverNames(): string[] {
  const file = join(codexFolder(), "config.toml");
  try {
    return existsSync(file) ? Object.keys(fieldsOf(parse(readFileSync(file, "utf8")).mcp_servers)) : [];
  } catch {
    // The parser's message quotes the file, which may hold a key.
    throw new Error(`${file} cannot be read`);
  }
}
