import { lstatSync } from "node:fs";
import { fieldsOf, textAt, type JsonObject } from "../fields";
import type { Prompt } from "../messages";
import { tailOf, type TranscriptStep } from "./transcript";

/** Claude Code writes these in the user's name. */
const NOT_TYPED =
  /^\s*(\[Request interrupted|\[SYSTEM NOTIFICATION|<bash-(input|stdout|stderr)>|<task-notification>|Caveat: The messages below|\w+ hook feedback:|This session is being continued from)/;
/** Another session, a teammate or a channel. It starts a line: inside a sentence, someone is writing about it. */
const ENVELOPE = /^<((?:cross-session|teammate|agent)-message|channel)(?:\s[^>]{0,500})?>[^]*<\/\1>/m;
const PERSON = /^(user|human|typed|queued|tty|sdk|suggestion\w*)$/;
const MOST_OUTPUT = 64 * 1024;

/** `fields` are a hook's payload, a transcript's line, or a message that waited in the queue. */
export function claudePrompt(text: string, fields: JsonObject): Prompt {
  return { text: promptText(text), speaker: isFromMachine(text, fields) ? "system" : "user" };
}

function isFromMachine(text: string, fields: JsonObject): boolean {
  const origin = textAt(fieldsOf(fields.origin), "kind");
  const source = origin ?? textAt(fields, "source");
  const isMarked = fields.isMeta === true || fields.promptSource === "system";
  return isMarked || !PERSON.test(source ?? "user") || NOT_TYPED.test(text) || (origin === undefined && ENVELOPE.test(text));
}

/** What there is to keep of a prompt, in the words that a hook is given. */
function promptText(text: string): string {
  if (NOT_TYPED.test(text)) return "";
  if (!/^\s*<command-(message|name)>/.test(text)) return text;
  const [name, request] = [tagged(text, "command-name"), tagged(text, "command-args")];
  // Claude Code's own commands put their name first, and one word after such a name is a setting.
  return request && (/\s/.test(request) || !/^\s*<command-name>/.test(text)) ? `${name} ${request}` : "";
}

/** The ends of background commands that a prompt tells of. */
export function backgroundResults(text: string): TranscriptStep[] {
  return Array.from(text.matchAll(/^<task-notification>[^]*?<\/task-notification>/gm)).flatMap(([notice]): TranscriptStep | [] => {
    const [status, code] = [tagged(notice, "status"), /exit code (-?\d+)[^"]*$/.exec(tagged(notice, "summary"))?.[1]];
    if (status !== "completed" && status !== "failed") return [];
    const result = code === undefined ? {} : { exitCode: Number(code) };
    return {
      kind: "result",
      id: tagged(notice, "tool-use-id"),
      output: outputOf(notice),
      result,
      failed: status === "failed",
      isLate: true,
    };
  });
}

/** A prompt can name any file, so only one that has the task's own name is read. */
function outputOf(notice: string): string {
  const path = tagged(notice, "output-file");
  const isOwn = /[\\/]tasks[\\/](\w+)\.output$/.exec(path)?.[1] === tagged(notice, "task-id") && !/^[\\/]{2}/.test(path);
  try {
    return isOwn && lstatSync(path).isFile() ? tailOf(path, MOST_OUTPUT) : "";
  } catch {
    // It is a temporary file, and the exit code is still worth having.
    return "";
  }
}

/** The summary alone, which a hook and a transcript wrap differently. */
export function summaryText(text: string): string {
  const bare = text.replace(/<analysis>[^]*?<\/analysis>/, "");
  const told = /^This session is being continued[^]*?\nSummary:\n([^]*)/.exec(bare)?.[1];
  return (told ?? (tagged(bare, "summary") || bare)).split(
    /\n+(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from where|The messages after this summary|Recent messages are preserved)/,
  )[0];
}

function tagged(text: string, tag: string): string {
  return new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text)?.[1].trim() ?? "";
}
