import { hash } from "node:crypto";
import type { MemoryEvent } from "../../api/events";
import { nativePath } from "../../platform/windows-paths";
import { fieldsOf, listAt, numberAt, textAt, textOf, type JsonObject } from "../fields";
import { hostNamed } from "../hosts/all";
import { isGate, tellsOfFailure, usualMomentOf, type AgentHost, type HookEvent } from "../hosts/host";
import { messageEvents, ofSubagent, type Prompt } from "../messages";
import type { ToolCall } from "../tool-calls/tool-call";
import { toolEvents } from "../tool-calls/tool-events";
import { missedEvents } from "./catch-up";

export function readPayload(configured: AgentHost, sent: JsonObject): HookEvent {
  const host = hostNamed(configured.senderOf?.(sent) ?? configured.name);
  const payload: JsonObject = { ...sent, ...host.usualFields?.(sent) };
  const name = textAt(payload, "hook_event_name") ?? "";
  const moment = host.momentOf?.(name, payload) ?? usualMomentOf(name);
  const session = host.parentSession?.(payload) ?? textAt(payload, "session_id");
  const folders = [payload.cwd, ...listAt(payload, "other_folders")].flatMap((each) =>
    typeof each === "string" && each ? nativePath(each) : [],
  );
  const transcript = textAt(payload, "transcript_path");
  const subagent = host.subagentOf?.(payload) ?? textAt(payload, "agent_id");
  return {
    host,
    payload,
    name,
    moment,
    session,
    subagent,
    transcript: transcript && nativePath(transcript),
    folders,
    fingerprint: hash("sha256", JSON.stringify(sent), "hex"),
  };
}

/** What there is to record of one delivery. */
export function eventsOf(hook: HookEvent): MemoryEvent[] {
  const { host, session, payload, moment } = hook;
  // What is about to happen may yet be refused.
  if (isGate(moment)) return [];
  const told = host.ownEvents?.(hook) ?? usualEvents(hook);
  const events = hook.subagent || host.parentSession?.(payload) ? ofSubagent(told, { isCall: moment === "tool" }) : told;
  return [...missedEvents(hook), ...events.map((event) => ({ ...event, agent: host.name, session, model: textAt(payload, "model") }))];
}

function usualEvents(hook: HookEvent): MemoryEvent[] {
  const { host, moment, payload } = hook;
  if (moment === "prompt") {
    const { speaker, text } = promptOf(hook);
    return host.recordsPromptsLate ? [] : messageEvents(speaker, text);
  }
  if (moment === "stop") return messageEvents("assistant", textAt(payload, "last_assistant_message"));
  if (moment === "end") return [{ type: "session_end" }];
  if (moment !== "tool") return [];
  const call = toolCallOf(hook);
  return toolEvents(host.completeCall?.(call, hook) ?? call, host.tools);
}

export function promptOf({ host, payload }: HookEvent): Prompt {
  const text = textAt(payload, "prompt") ?? "";
  return host.promptOf?.(text, payload) ?? { text, speaker: "user" };
}

export function toolCallOf(hook: HookEvent): ToolCall {
  const { host, moment, payload, folders, fingerprint } = hook;
  const response = payload.tool_response;
  const result = typeof response === "string" ? {} : fieldsOf(response);
  return {
    cwd: (moment === "before" && host.commandFolder?.(hook)) || folders[0],
    id: textAt(payload, "tool_use_id") ?? fingerprint,
    name: textAt(payload, "tool_name") ?? "",
    input: payload.tool_input,
    output:
      textAt(payload, "error") ??
      (textOf(response) || textOf(result.content) || (Object.keys(result).length > 0 ? JSON.stringify(result) : "")),
    result,
    failed: tellsOfFailure(hook),
    interrupted: payload.is_interrupt === true,
    durationMs: numberAt(payload, "duration_ms"),
  };
}
