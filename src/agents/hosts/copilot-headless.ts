import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { fieldsOf, listAt, numberAt, textAt } from "../fields";
import { copilotSessions } from "./copilot-log";
import type { HeadlessHost } from "./headless";

export const copilotHeadless: HeadlessHost = {
  program: "copilot",
  ownTokens: 2000,
  launch(model) {
    const session = randomUUID();
    return {
      args: [
        // An empty list would leave every tool on.
        ...["--available-tools=none", "--disable-builtin-mcps", "--no-custom-instructions", "--no-auto-update", "--no-remote-export"],
        ...["--output-format=json", `--session-id=${session}`, ...(model ? [`--model=${model}`] : [])],
      ],
      env: { COPILOT_ALLOW_ALL: undefined },
      leftovers: [join(copilotSessions(), session)],
    };
  },
  read(line, reply) {
    const data = fieldsOf(line.data);
    if (textAt(line, "type")?.startsWith("tool.") || listAt(data, "toolRequests").length > 0) reply.fault = "tool-call";
    if (line.type === "assistant.message") {
      reply.text = textAt(data, "content") ?? "";
      reply.model = textAt(data, "model");
      reply.completionTokens = numberAt(data, "outputTokens");
    }
    if (line.type === "result") reply.ended = line.exitCode ? "badly" : "well";
  },
};
