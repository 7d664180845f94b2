import { existsSync } from "node:fs";
import { join } from "node:path";
import { fieldsOf, listAt, numberAt, textAt, type JsonObject } from "../fields";
import type { Chat, TranscriptFormat, TranscriptLine, TranscriptStep } from "./transcript";
import { hostFolder } from "./user-level";

/** Its sessions are in SQLite, so what is read is the JSON of `opencode export`. */
export const opencodeTranscripts: TranscriptFormat = {
  pattern: /\.json(\.gz)?$/i,
  folders: () => [dataFolder()],
  // Where it has never run, starting it would only make a database.
  find: async (search) => (existsSync(dataFolder()) ? (await import("./opencode-store")).storedSessions(search, chatIn) : []),
  async identify(file) {
    const { info, messages } = fieldsOf(await file.whole());
    return Array.isArray(messages) && info ? { kind: "chat", cwd: textAt(fieldsOf(info), "directory") } : undefined;
  },
  lineReader: () => () => undefined,
  readChat: async (file) => chatIn(await file.whole()),
};

export function opencodeFolder(): string {
  return join(hostFolder("XDG_CONFIG_HOME", ".config"), "opencode");
}

function dataFolder(): string {
  return join(hostFolder("XDG_DATA_HOME", ".local/share"), "opencode");
}

/** What the person typed of a message. The plugin notes a slash command beside its template. */
export function typedIn(message: JsonObject): string {
  const texts = partsOf(message).filter(({ type, synthetic, ignored }) => type === "text" && !synthetic && !ignored);
  const command = texts.map(({ metadata }) => textAt(fieldsOf(metadata), "typed")).find(Boolean);
  return (command ?? texts.map((part) => textAt(part, "text")).join("\n")).trim();
}

/** An export names only its parent. The database knows the `mainSession` above that. */
async function chatIn(exported: string, mainSession?: string): Promise<Chat> {
  const session = fieldsOf(exported);
  const [info, messages] = [fieldsOf(session.info), listAt(session, "messages").map(fieldsOf)];
  if (!info.id) return { lines: [], unreadable: 1 };
  // What was undone is kept until the next prompt.
  const undone = messages.findIndex((message) => fieldsOf(message.info).id === fieldsOf(info.revert).messageID);
  const opening = {
    steps: [],
    session: mainSession ?? textAt(info, "parentID", "id"),
    cwd: textAt(info, "directory"),
    isSubagent: Boolean(info.parentID),
  };
  const isTemplate = (await import("./opencode-commands")).commandTemplates(opencodeFolder(), opening.cwd);
  return {
    lines: [opening, ...(undone < 0 ? messages : messages.slice(0, undone)).flatMap((message) => linesOf(message, isTemplate))],
    unreadable: 0,
  };
}

function linesOf(message: JsonObject, isTemplate: (text: string) => boolean): TranscriptLine[] {
  const info = fieldsOf(message.info);
  const created = numberAt(fieldsOf(info.time), "created");
  // A fork's copy has new ids, and the same times.
  const context = { time: created, model: textAt(info, "modelID"), origin: created?.toString() };
  if (info.role === "user") {
    const text = typedIn(message);
    return [{ ...context, steps: [{ kind: "prompt", text, ...(isTemplate(text) && { speaker: "system" }) }] }];
  }
  const lines = partsOf(message).map((part): TranscriptLine => {
    const time = numberAt(fieldsOf(fieldsOf(part.state).time ?? part.time), "end") ?? created;
    if (part.type !== "text" || part.synthetic || info.error)
      return { ...context, time, steps: part.type === "tool" ? callSteps(part) : [] };
    return { ...context, time, steps: [{ kind: info.summary ? "summary" : "reply", text: textAt(part, "text") ?? "" }] };
  });
  return info.finish && info.finish !== "tool-calls" ? [...lines, { steps: [{ kind: "turn-end" }] }] : lines;
}

function callSteps(part: JsonObject): TranscriptStep[] {
  const [id = "", state] = [textAt(part, "callID"), fieldsOf(part.state)];
  const call: TranscriptStep = { kind: "call", id, name: textAt(part, "tool") ?? "", input: state.input };
  const output = textAt(state, "output", "error");
  return output === undefined
    ? [call]
    : [call, { kind: "result", id, output, result: fieldsOf(state.metadata), failed: state.status === "error" }];
}

function partsOf(message: JsonObject): JsonObject[] {
  return listAt(message, "parts").map(fieldsOf);
}
