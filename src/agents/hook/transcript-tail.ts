import { closeSync, openSync, readSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { fieldsOf, numberAt, textAt, type Fields } from "../fields";
import type { ToolCall } from "../tool-calls/tool-call";

const TAIL_BYTES = 256 * 1024;

/** Copilot's last event of a turn does not carry the reply. */
export function lastReplyIn(transcript: string | undefined): string | undefined {
  const said = latestLines(transcript, ".message").find(({ type, data }) => type === "user.message" || textAt(fieldsOf(data), "content"));
  return said?.type === "assistant.message" ? textAt(fieldsOf(said.data), "content") : undefined;
}

/** Codex tells a hook what a command printed, and keeps its exit code and its folder for the transcript. */
export function completedFromTranscript(call: ToolCall, transcript: string | undefined): ToolCall {
  const ends = latestLines(transcript, call.id ?? "").map(({ payload }) => ({ ...fieldsOf(fieldsOf(payload).item), ...fieldsOf(payload) }));
  const end = ends.find((each) => numberAt(each, "exit_code") !== undefined);
  if (!end) return call;
  const cwd = textAt(end, "cwd") ?? call.cwd;
  return { ...call, cwd: cwd?.startsWith("file:") ? fileURLToPath(cwd) : cwd, result: { ...call.result, exitCode: end.exit_code } };
}

/** The last lines that hold this text, newest first. */
function latestLines(transcript: string | undefined, holding: string): Fields[] {
  const stats = transcript?.endsWith(".jsonl") ? statSync(transcript, { throwIfNoEntry: false }) : undefined;
  if (!transcript || !stats?.isFile()) return [];
  const [tail, file] = [Buffer.alloc(Math.min(stats.size, TAIL_BYTES)), openSync(transcript, "r")];
  readSync(file, tail, { position: stats.size - tail.length });
  closeSync(file);
  return tail
    .toString()
    .split("\n")
    .filter((line) => line.includes(holding))
    .map(fieldsOf)
    .reverse();
}
