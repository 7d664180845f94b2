import type { ExecEvent, MemoryEvent } from "../../api/events";
import { scriptIn } from "../../platform/programs";
import { shellWord } from "../../platform/strings";
import { fieldsOf, listAt, numberAt, textAt } from "../fields";
import { editEvents, patchEvents, patchIn } from "./edit-events";
import { inFolder, type HostTools, type ToolCall } from "./tool-call";

const LEADING_CODE = /^(?:Error: )?Exit code:? (-?\d+)\n?/;
const PATCH_REFUSED = /^(?:apply_patch verification failed|error|failed|invalid patch|patch rejected)/i;
const PATCH_APPLIED = /^Success\. Updated the following files/;

/** What there is to record of one call. */
export function toolEvents(call: ToolCall, tools: HostTools): MemoryEvent[] {
  const id = call.id && (call.isLate ? `${call.id} ended` : call.id);
  return (eventsOf(call, tools) ?? []).map((event, at) => ({ ...event, id: event.id ?? (id && (at === 0 ? id : `${id} ${at}`)) }));
}

export function isUnderstood(call: ToolCall, tools: HostTools): boolean {
  return eventsOf(call, tools) !== undefined;
}

function eventsOf(call: ToolCall, tools: HostTools): MemoryEvent[] | undefined {
  const { name, input, output, failed, durationMs } = call;
  const own = tools.ownEvents?.(call);
  if (own) return own;
  if (tools.neverRan?.test(output)) return [];
  if (tools.todo?.name.test(name)) return tools.todo.keys ? todoEvents(call, tools.todo.keys) : [];
  const patch = tools.shell.test(name) || tools.edit.test(name) ? patchIn(input) : undefined;
  if (patch !== undefined) return wasApplied(call, tools) ? patchEvents(patch, call) : [];
  if (tools.shell.test(name)) return commandEvents(tools.interpret?.(call) ?? call, tools);
  if (tools.edit.test(name)) {
    const edits = failed ? [] : editEvents(call);
    return failed || edits.length > 0 ? edits : undefined;
  }
  if (tools.lookUp.test(name)) return [{ type: "tool", tool: name, input, output, status: failed ? "error" : "success", durationMs }];
  return tools.quiet.test(name) ? [] : undefined;
}

/** A whole list, whose items have a `status` and their text under `key`. One that was cancelled is neither open nor done. */
export function todoList(items: unknown[], key: string): { open: string[]; done: string[] } {
  const standing = items.map(fieldsOf).filter(({ status }) => status !== "cancelled");
  const texts = (isDone: boolean): string[] =>
    standing.flatMap((item) => ((item.status === "completed") === isDone && textAt(item, key)) || []);
  return { open: texts(false), done: texts(true) };
}

function todoEvents({ input, failed }: ToolCall, [list, text]: [string, string]): MemoryEvent[] | undefined {
  const items = fieldsOf(input)[list];
  if (failed) return [];
  return Array.isArray(items) ? [{ type: "todo", ...todoList(items, text) }] : undefined;
}

function commandEvents(call: ToolCall, tools: HostTools): ExecEvent[] | undefined {
  const input = fieldsOf(call.input);
  const words = listAt(input, "command").map(String);
  // To an agent, a leading space only keeps a command out of the shell's history.
  const command = (textAt(input, "command", "cmd") ?? scriptIn(words) ?? words.map(shellWord).join(" ")).trim();
  if (command === "") return undefined;
  const { printed, stated, output, exitCode } = outcomeOf(call, tools);
  const isUnfinished = call.interrupted || call.isRunning;
  const hasPassed = call.failsOnExit && !call.failed;
  return [
    {
      type: "exec",
      command,
      cwd: inFolder(call.cwd, textAt(input, "workdir", "working_directory", "cwd") || "."),
      exitCode: isUnfinished ? undefined : hasPassed ? (stated ?? 0) : exitCode,
      failed: (call.failsOnExit && call.failed && exitCode === undefined && !isUnfinished) || undefined,
      output: hasPassed ? printed : output,
      durationMs: call.durationMs,
    },
  ];
}

/** An exit code may be that of a command after the patch. */
function wasApplied(call: ToolCall, tools: HostTools): boolean {
  const { output, exitCode } = outcomeOf(call, tools);
  return PATCH_APPLIED.test(output) || !(call.failed || exitCode || PATCH_REFUSED.test(output));
}

/** `printed` and `stated` are as the host gave them. Where it stated no code, one may be read from around the output. */
function outcomeOf(call: ToolCall, tools: HostTools): { printed: string; stated?: number; output: string; exitCode?: number } {
  const { result } = call;
  const streams = [textAt(result, "stdout"), textAt(result, "stderr")].filter((text) => text !== undefined);
  const printed = streams.length > 0 ? streams.filter(Boolean).join("\n") : (textAt(result, "output") ?? call.output);
  const stated = numberAt({ ...fieldsOf(result.metadata), ...result }, "exitCode", "exit_code");
  if (streams.length > 0 || stated !== undefined) return { printed, stated, output: printed, exitCode: stated };
  return { printed, ...(tools.unwrap?.(printed.trimEnd()) ?? unwrapped(printed.trimEnd())) };
}

function unwrapped(printed: string): { output: string; exitCode?: number } {
  const [mark = "", code] = LEADING_CODE.exec(printed) ?? [];
  return { output: printed.slice(mark.length), exitCode: code === undefined ? undefined : Number(code) };
}
