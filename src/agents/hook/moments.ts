import type { MomentRequest } from "../../api/delivery";
import type { ExecEvent, MemoryEvent } from "../../api/events";
import { fieldsOf, textAt } from "../fields";
import type { HookEvent } from "../hosts/host";
import { PATH_FIELDS } from "../tool-calls/edit-events";
import { inFolder } from "../tool-calls/tool-call";
import { toolEvents } from "../tool-calls/tool-events";
import { promptOf, toolCallOf } from "./payload";

const LONGEST_ERROR = 64_000;

export function readerOf({ host, session, subagent, folders }: HookEvent): Omit<MomentRequest, "moment"> {
  return { agent: host.name, session, subagent, cwd: folders[0], room: host.room };
}

/** What memory may speak on in its reply to this event, the most pressing first. One with a `failure` counts only if that command has failed. */
export function momentsOf(hook: HookEvent, events: MemoryEvent[]): (MomentRequest & { failure?: ExecEvent })[] {
  const { host, moment, payload } = hook;
  const reader = readerOf(hook);
  const wasCleared = payload.source === "clear";
  if (moment === "start")
    return [{ ...reader, moment, hasLostContext: wasCleared || payload.source === "compact" || undefined, wasCleared }];
  if (moment === "subagent") return [{ ...reader, moment, subagent: reader.subagent ?? hook.fingerprint.slice(0, 12) }];
  if (moment !== "tool" && moment !== "before" && moment !== "prompt") return [];

  // The end of a background command comes with a prompt.
  const failures = events.flatMap((event) =>
    event.type === "exec" && event.output?.trim()
      ? {
          ...reader,
          moment: "failure" as const,
          text: event.output.slice(-LONGEST_ERROR),
          command: event.command,
          cwd: event.cwd ?? reader.cwd,
          failure: event,
        }
      : [],
  );
  if (moment === "prompt") {
    // Only the last message can be this prompt, and only the person's counts. Those before it were missed earlier.
    const said = reader.subagent ? undefined : events.findLast((event) => event.type === "message");
    const text = host.recordsPromptsLate ? promptOf(hook).text : said?.role === "user" && !said.time ? said.text : "";
    return text ? [...failures, { ...reader, moment, text }] : failures;
  }
  const call = toolCallOf(hook);
  const acts = moment === "before" ? toolEvents(call, host.tools) : events;
  const command = moment === "before" || host.lacksContextBeforeTool ? acts.find((event) => event.type === "exec") : undefined;
  if (command) return [{ ...reader, moment: "command", text: command.command, cwd: command.cwd }, ...failures];
  const named = host.tools.read?.test(call.name) && !call.failed ? textAt(fieldsOf(call.input), ...PATH_FIELDS) : undefined;
  const files = named ? [inFolder(call.cwd, named)] : acts.flatMap((event) => ("path" in event && event.path) || []);
  return files.length > 0 ? [{ ...reader, moment: "file", files }] : failures;
}
