import type { MemoryEvent } from "../../api/events";
import { fieldsOf, listAt, textAt } from "../fields";
import { answerEvents, withoutHookContext } from "../messages";
import { inFolder, toolMatcherOf, type HostTools, type ToolCall } from "../tool-calls/tool-call";

const WRAPPER = /^<untrusted_context\b[^>]*>\n|\n<\/untrusted_context>$/g;
/** It names the exit code only when that is not 0. */
const ENDING = /(?:\nExit Code: (-?\d+))?(\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+$/;
const QUESTION = "ask_user";

export const geminiTools: HostTools = {
  shell: /^run_shell_command$/,
  edit: /^(replace|write_file)$/,
  read: /^read_file$/,
  todo: { name: /^write_todos$/, keys: ["todos", "description"] },
  lookUp: /^(web_fetch|google_web_search|mcp_.*)$/,
  quiet: /^(glob|\w+_search|search_file_content|(read|list|get|tracker)_\w+|\w+_(agent|skill|plan_mode|topic|task|memory))$/,
  neverRan: /^(\[Operation Cancelled\]|Tool execution (blocked|denied|for))/,
  interpret,
  ownEvents: (call) => (call.name === QUESTION ? answersIn(call) : undefined),
};

export const HOOKED_TOOLS = toolMatcherOf(
  geminiTools.shell,
  geminiTools.edit,
  geminiTools.read,
  geminiTools.todo?.name,
  QUESTION,
  geminiTools.lookUp,
);

function interpret(call: ToolCall): ToolCall {
  const cwd = inFolder(call.cwd, textAt(fieldsOf(call.input), "dir_path", "directory") ?? ".");
  const text = withoutHookContext(call.output)
    .replace(WRAPPER, "")
    .replace(/^Output: /, "");
  // What the person was shown says where the output ends, since a command may print "Exit Code: 1" too.
  const shown = textAt(call.result, "returnDisplay")?.trimEnd() ?? "";
  const ending = ENDING.exec((text.startsWith(shown) ? text.slice(shown.length) : text).slice(-500));
  // It was cancelled, went to the background, or has been summarised.
  if (!ending) return { ...call, cwd, result: { stdout: text } };
  const [mark, code = "0", signal] = ending;
  const stdout = text.slice(0, -mark.length).replace(/^\(empty\)$/, "");
  const isKnown = !signal && !(call.failed && code === "0");
  return { ...call, cwd, result: { stdout, exitCode: isKnown ? Number(code) : undefined } };
}

function answersIn({ input, output }: ToolCall): MemoryEvent[] {
  const answers = fieldsOf(fieldsOf(withoutHookContext(output)).answers);
  return listAt(fieldsOf(input), "questions").flatMap((question, at) =>
    answerEvents(textAt(fieldsOf(question), "question"), textAt(answers, String(at))),
  );
}
