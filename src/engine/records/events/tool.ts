import { codeSpan } from "../../../platform/markdown";
import { codeBlock, headingFor, type EventKind } from "./event-kind";

export const tool: EventKind<{ type: "tool"; tool: string; input: string; output: string; failed: boolean }, "failed"> = {
  inputs: { tool: { "tool!": "text", input: "anything", output: "anything", status: "text", durationMs: "number" } },
  role: "action",
  isStep: true,
  headings: { "Tool called": { failed: false }, "Tool failed": { failed: true } },
  texts: ["input", "output"],
  write: (call) => [headingFor(tool.headings, call), codeSpan(call.tool), codeBlock(call.input, "json"), codeBlock(call.output, "text")],
  read: ({ spans, code }) => ({ tool: spans[0] ?? "", input: code.json ?? "", output: code.text ?? "" }),
  timeline: (call) => ({
    kind: "tool",
    text: `${codeSpan(call.tool)} ${call.failed ? "failed" : "called"} ${call.input}`,
    mentions: [call.input],
  }),
};

/** A status is in its caller's own words, such as `error`, `failed` or `timed out`. */
export function isFailedStatus(status = ""): boolean {
  return /^(err|fail|timeout|timed)/i.test(status);
}
