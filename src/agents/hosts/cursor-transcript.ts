import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fieldsOf, listAt, textAt, textOf, type JsonObject } from "../fields";
import type { TranscriptFile } from "../transcript-file";
import { roughlyTimed } from "./rough-times";
import {
  bareName,
  JSON_LINES,
  type Chat,
  type LineReader,
  type TranscriptFormat,
  type TranscriptLine,
  type TranscriptStep,
} from "./transcript";

const TIME = /<timestamp>(?:\w+, )?([^<]{10,40}) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)<\/timestamp>/;
/** Cursor sends these in the person's name. */
const NOT_TYPED = /^(?:Briefly inform the user about the task result|Perform any necessary follow-up actions)/;
/** It adds this, with orders of its own, when the person accepts a plan. */
const PLAN_ORDERS = /Implement the plan as specified, it is attached[^]*/;

export const cursorTranscripts: TranscriptFormat = {
  pattern: JSON_LINES,
  folders: () => [projectsFolder()],
  find: async (search) => (await import("./cursor-projects")).chatsOf(projectsFolder(), search),
  async identify(file) {
    for await (const text of file.lines()) if (text) return lineReader()(fieldsOf(text)) && { kind: "chat" };
    return undefined;
  },
  sessionOf: (path) => parentOf(path) ?? bareName(path),
  lineReader,
  readChat,
};

/** A subagent has a conversation of its own, whose transcript is kept inside its parent's. */
export function parentOf(transcript: string): string | undefined {
  return /([^\\/]+)[\\/]subagents[\\/][^\\/]+$/.exec(transcript)?.[1];
}

/** What the person typed, without what Cursor put around it. */
export function cursorPrompt(text: string): string {
  const [start, end] = [text.search(/(?<=^|[\n>])<user_query>/), text.lastIndexOf("</user_query>")];
  const typed = start >= 0 && end > start ? text.slice(start + "<user_query>".length, end).trim() : text.trim();
  return NOT_TYPED.test(typed) ? "" : typed.replace(PLAN_ORDERS, "Implement the plan.");
}

async function readChat(file: TranscriptFile): Promise<Chat> {
  const [read, all] = [lineReader(bareName(file.path)), [] as (TranscriptLine | undefined)[]];
  for await (const text of file.lines()) all.push(read(fieldsOf(text)));
  const lines = all.flatMap((line) => (line ? { ...line, isSubagent: parentOf(file.path) !== undefined } : []));
  return { lines: roughlyTimed(lines, statSync(file.path).mtimeMs), unreadable: all.length - lines.length };
}

function lineReader(conversation = ""): LineReader {
  const counts = new Map<string, number>();
  // A call has no id, and its place changes when an earlier turn is taken back.
  const idOf = (block: JsonObject): string => {
    const key = hash("sha256", JSON.stringify([conversation, block.name, block.input]), "hex");
    return `${key} ${counts.set(key, (counts.get(key) ?? 0) + 1).get(key)}`;
  };
  return (line) => {
    if (line.type === "turn_ended") return { steps: [{ kind: "turn-end" }] };
    const message = fieldsOf(line.message);
    if (!("content" in message) || (line.role !== "user" && line.role !== "assistant")) return undefined;
    const text = textOf(message.content);
    if (line.role === "user") {
      const isContextAlone = /^\s*<\w+[^>]{0,200}>/.test(text) && !text.includes("<user_query>");
      return { steps: [{ kind: "prompt", text: isContextAlone ? "" : cursorPrompt(text) }], time: timeIn(text), hasOwnIds: true };
    }
    const calls = listAt(message, "content")
      .map(fieldsOf)
      .filter(({ type }) => type === "tool_use")
      .flatMap((block): TranscriptStep[] => {
        const id = idOf(block);
        const call = { kind: "call", id, name: textAt(block, "name") ?? "", input: block.input } as const;
        // No result is kept, so a command's outcome stays unknown, and a look-up leaves nothing to remember.
        return /web|mcp/i.test(call.name) ? [call] : [call, { kind: "result", id, output: "" }];
      });
    // The mark stands where the model's thinking was.
    return { steps: [{ kind: "reply", text: text.replace(/^\[REDACTED\]$/gm, "") }, ...calls], hasOwnIds: true };
  };
}

function timeIn(text: string): number | undefined {
  const [, local, sign = "+", hours = "", minutes = "00"] = TIME.exec(text.split("<user_query>")[0]) ?? [];
  return (local && Date.parse(`${local} GMT${sign}${hours.padStart(2, "0")}${minutes}`)) || undefined;
}

export function cursorFolder(): string {
  return join(homedir(), ".cursor");
}

function projectsFolder(): string {
  return join(cursorFolder(), "projects");
}
