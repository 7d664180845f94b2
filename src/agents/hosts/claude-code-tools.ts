import type { MemoryEvent } from "../../api/events";
import { isRooted, movesTo, pathFrom } from "../../platform/folder-moves";
import { splitCommand } from "../../platform/split-command";
import { fieldsOf, textAt, textOf } from "../fields";
import { answerEvents, messageEvents } from "../messages";
import { editEvents } from "../tool-calls/edit-events";
import { toolMatcherOf, type HostTools, type ToolCall } from "../tool-calls/tool-call";
import { latestLines } from "./transcript";

const REFUSAL =
  /^(?:Error: )?(?:The user doesn't want|Permission for this)[^]{0,400}?the user said:\s*([^]*?)(?:\n\nNote: The user's next message[^]*)?$/;
const [NOTEBOOK, QUESTION] = ["NotebookEdit", "AskUserQuestion"];

export const claudeTools: HostTools = {
  shell: /^(Bash|PowerShell)$/,
  edit: /^(Edit|MultiEdit|Write)$/,
  read: /^Read$/,
  todo: { name: /^TodoWrite$/, keys: ["todos", "content"] },
  lookUp: /^(WebFetch|WebSearch|mcp__.*)$/,
  quiet:
    /^(\w*Read\w*|Grep|Glob|LSP?|Agent|Skill|SlashCommand|ToolSearch|BashOutput|Kill\w+|SendMessage|(Task|Cron|Team|Enter|Exit|Schedule)\w*)$/,
  neverRan:
    /^(?:Error: )?(?:<tool_use_error>|The user (?:doesn't want|rejected|chose to skip)|\[Request interrupted|Permission (?:to use \w+ |for this (?:action|command|tool))|Claude requested permissions|This (?:Bash )?command (?:contains multiple operations|requires approval)|\w+ hook error|\w+ (?:in|to|from|targeting) '.{1,500}' was blocked\. For security)/,
  interpret: (call) => ({
    ...call,
    // It takes some exit codes, such as that of a grep that found nothing, for no failure.
    failsOnExit: !call.result.returnCodeInterpretation,
    interrupted: call.interrupted || call.result.interrupted === true,
    isRunning: !call.isLate && Boolean(call.isRunning || call.result.backgroundTaskId || fieldsOf(call.input).run_in_background),
  }),
  ownEvents(call) {
    const reason = call.failed ? REFUSAL.exec(call.output)?.[1] : undefined;
    if (reason) return messageEvents("user", reason);
    const read = call.name === NOTEBOOK ? notebookEvents : call.name === QUESTION ? answersIn : undefined;
    return read && (call.failed ? [] : read(call));
  },
};

/** Reading and searching are most of an agent's steps, and leave nothing to record. */
export const RECORDED_TOOLS = toolMatcherOf(
  claudeTools.shell,
  claudeTools.edit,
  NOTEBOOK,
  claudeTools.todo?.name,
  QUESTION,
  claudeTools.lookUp,
);
/** A read is met before it happens, since the event after it carries the whole file or picture. */
export const ANNOUNCED_TOOLS = toolMatcherOf(claudeTools.shell, claudeTools.read);

/** Only the result counts, since the model writes the input. */
function answersIn({ result, output }: ToolCall): MemoryEvent[] {
  const given = Object.entries(fieldsOf(result.answers)).map(([question, answer]) => [question, textOf(answer).replaceAll("\n", " ")]);
  const answers = given.length > 0 ? given : Array.from(output.slice(0, 10_000).matchAll(/"([^"]+)"="([^"]+)"/g), (pair) => pair.slice(1));
  return answers.flatMap(([question, answer]) => answerEvents(question, answer.replace(/^Option \w: /, "")));
}

/** The change to the cell's source, and not to the JSON around it. */
function notebookEvents(call: ToolCall): MemoryEvent[] {
  const [input, { result }] = [fieldsOf(call.input), call];
  const edit = {
    file_path: input.notebook_path,
    old_string: input.edit_mode === "insert" ? "" : result.old_source,
    new_string: input.edit_mode === "delete" ? "" : input.new_source,
  };
  return result.error ? [] : editEvents({ ...call, input: edit, result: {} });
}

/** A hook is told the folder after the command, and a command that passes has moved it. */
export function startingFolder({ id, input, cwd, failed }: ToolCall, transcript?: string): string | undefined {
  const moves = splitCommand(textAt(fieldsOf(input), "command") ?? "").flatMap(({ words }) => movesTo(words) ?? []);
  if (failed || !cwd || moves.length === 0) return cwd;
  const way = [...moves, "."].reduce(pathFrom, ".");
  const isRelative = !moves.some((move) => isRooted(move) || /^[$-]/.test(move));
  if (isRelative && cwd.replaceAll("\\", "/").endsWith(`/${way}`)) return cwd.slice(0, -way.length - 1);
  const asked = id ? latestLines(transcript, id).find(({ type }) => type === "assistant") : undefined;
  return textAt(asked ?? {}, "cwd") ?? cwd;
}
