import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { formatBytes } from "../../api/limits";
import { MemoryError } from "../../platform/errors";
import { fromUrlPath } from "../../platform/windows-paths";
import { fieldsOf, listAt, numberAt, textAt, type JsonObject } from "../fields";
import { LARGEST_CHAT, type TranscriptFile } from "../transcript-file";
import { copilotReader, copilotSessions } from "./copilot-log";
import {
  bareName,
  transcriptFilesIn,
  foldersIn,
  JSON_LINES,
  type Chat,
  type Transcript,
  type TranscriptFormat,
  type TranscriptLine,
  type TranscriptSearch,
  type TranscriptStep,
} from "./transcript";

const EDITORS = ["Code", "Code - Insiders", "VSCodium", "Code - OSS"];
/** Most of a chat's bytes are prompts as they were rendered, and attachments. */
const BULK = ["result", "variableData", "contentReferences", "resultDetails", "inputState"];
const [INITIAL, SET, PUSH, DELETE] = [0, 1, 2, 3];
/** `ToolConfirmKind.Denied` and `.Skipped`. */
const REFUSED: unknown[] = [0, 5];
/** `ResponseModelState.Pending` and `.NeedsInput`. */
const UNFINISHED: unknown[] = [0, 4];

export const copilotTranscripts: TranscriptFormat = {
  pattern: /\.jsonl(\.gz)?$|(\/chatSessions\/[^/]+|chat[^/]*|[\da-f-]{36})\.json(\.gz)?$/i,
  folders: (storage) => [...(storage ? [storage] : editorStorages().filter((each, at) => at === 0 || existsSync(each))), copilotSessions()],
  find: findTranscripts,
  identify: async (file, search) =>
    isChat(await file.start()) ? { kind: "chat", cwd: folderOfStorage(dirname(dirname(file.path)), search) } : undefined,
  lineReader: copilotReader,
  readChat,
  sessionOf,
  // The log that Copilot writes for hooks repeats the chat of the same name, without its exit codes.
  withoutRepeats(found) {
    const chats = new Set(found.flatMap(({ kind, path }) => (kind === "chat" ? sessionOf(path) : [])));
    return found.filter(({ kind, path }) => kind !== "transcript" || !chats.has(sessionOf(path)));
  },
};

function sessionOf(path: string): string {
  return bareName(path) === "events" ? basename(dirname(path)) : bareName(path);
}

async function findTranscripts(search: TranscriptSearch): Promise<Transcript[]> {
  const { workspace, storage, examine } = search;
  const found = (await examine(transcriptFilesIn(copilotSessions(), JSON_LINES))).filter(({ isOurs }) => isOurs);
  for (const each of new Set([...(storage ? [storage] : []), ...editorStorages().flatMap(foldersIn)])) {
    const folder = each === storage ? workspace : folderOfStorage(each, search);
    if (!folder || !search.isOurs(folder)) continue;
    const paths = ["chatSessions", "GitHub.copilot-chat/transcripts"].flatMap((name) => transcriptFilesIn(join(each, name), /\.jsonl?$/));
    found.push(...(await examine(paths, folder)));
  }
  return found;
}

function editorStorages(): string[] {
  const { APPDATA, XDG_CONFIG_HOME, XDG_DATA_HOME } = process.env;
  const system = { win32: APPDATA, darwin: join(homedir(), "Library", "Application Support") }[process.platform as string];
  return [
    ...EDITORS.map((name) => join(system ?? (XDG_CONFIG_HOME || join(homedir(), ".config")), name)),
    ...[".vscode-server", ".vscode-server-insiders"].map((name) => join(homedir(), name, "data")),
    join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "code-server"),
  ].map((folder) => join(folder, "User", "workspaceStorage"));
}

/** The folder that one of VS Code's storage folders is for. A window with several has its chats counted to the first. */
function folderOfStorage(storage: string, { parseJsonc }: TranscriptSearch): string | undefined {
  try {
    const { folder, workspace } = fieldsOf(readFileSync(join(storage, "workspace.json"), "utf8"));
    const path = fromUrlPath(decodeURIComponent(new URL(String(folder ?? workspace)).pathname));
    if (folder) return path;
    const first = textAt(fieldsOf(listAt(fieldsOf(parseJsonc(readFileSync(path, "utf8"))), "folders")[0]), "path");
    return first && resolve(dirname(path), first);
  } catch {
    return undefined;
  }
}

/** Whether a file that starts so is one of VS Code's chats, and not a log of events. */
function isChat(firstLine: string): boolean {
  return /^\{($|\s*"(kind|version|requests|sessionId|(requester|responder)Username)"\s*:)/.test(firstLine);
}

/** VS Code stores a chat as one object, or as a first state and a line for each change to it. */
async function readChat(file: TranscriptFile): Promise<Chat> {
  let [chat, unreadable, whole] = [undefined as JsonObject | undefined, 0, ""];
  for await (const text of file.lines(LARGEST_CHAT)) {
    if (!chat && (whole || !/^\{\s*"kind"/.test(text ?? ""))) {
      if (text === undefined || (whole += text).length > LARGEST_CHAT)
        throw new MemoryError("limit", `the chat is over the limit of ${formatBytes(LARGEST_CHAT)}`);
      continue;
    }
    const change = parse(text);
    if (change.kind === INITIAL) chat = fieldsOf(change.v);
    else if (!chat || !apply(change, chat)) unreadable++;
  }
  chat ??= parse(whole);
  return { lines: chatTurns(chat), unreadable: unreadable + Number(!Array.isArray(chat.requests)) };
}

function parse(text = ""): JsonObject {
  try {
    return fieldsOf(JSON.parse(text, (key, value: unknown) => (BULK.includes(key) ? undefined : value)));
  } catch {
    return {};
  }
}

function apply(change: JsonObject, chat: JsonObject): boolean {
  const path = listAt(change, "k").map(String);
  if (path.some((key) => BULK.includes(key))) return true;
  const key = path.pop();
  const holder = path.reduce<unknown>((value, name) => (isHolder(value) && Object.hasOwn(value, name) ? value[name] : undefined), chat);
  if (key === undefined || key === "__proto__" || !isHolder(holder)) return false;
  if (Array.isArray(holder) && !(Number(key) <= holder.length)) return false;
  if (change.kind === SET || change.kind === DELETE) holder[key] = change.v;
  else if (change.kind === PUSH) holder[key] = [...listAt(holder, key).slice(0, numberAt(change, "i")), ...listAt(change, "v")];
  else return false;
  return true;
}

function isHolder(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null;
}

/** The turns of a chat as VS Code stores it. What was asked of memory is left out, or it would feed on itself. */
function chatTurns(chat: JsonObject): TranscriptLine[] {
  const requests = listAt(chat, "requests").map(fieldsOf);
  return requests.flatMap((request, at): TranscriptLine[] => {
    if (fieldsOf(request.agent).name === "memory") return [];
    const time = numberAt(request, "timestamp") ?? numberAt(chat, "creationDate");
    const context = { session: textAt(chat, "sessionId"), model: textAt(request, "modelId"), time };
    const [text, speaker] = [textAt(fieldsOf(request.message), "text") ?? "", request.isSystemInitiated ? "system" : "user"] as const;
    const asked: TranscriptLine = { ...context, steps: [{ kind: "prompt", text, speaker }] };
    // VS Code rewrites the parts of an answer until it is whole.
    if (at === requests.length - 1 && UNFINISHED.includes(fieldsOf(request.modelState).value)) return [asked];
    return [asked, ...answerOf(listAt(request, "response").map(fieldsOf), textAt(request, "requestId") ?? String(at))];
  });
}

function answerOf(parts: JsonObject[], request: string): TranscriptLine[] {
  const lines: TranscriptLine[] = [];
  let text = "";
  const say = (): TranscriptStep => ({ kind: "reply", text: text.replace(/^(`{3,})\w*\s*\n\1\s*$/gm, "") });
  for (const [at, part] of parts.entries()) {
    if (part.kind === undefined || part.kind === "markdownContent") text += textAt({ ...fieldsOf(part.content), ...part }, "value") ?? "";
    if (part.kind === "inlineReference") text += `\`${nameOf(part)}\``;
    if (part.kind !== "toolInvocationSerialized" && part.kind !== "textEditGroup") continue;
    const data = fieldsOf(part.toolSpecificData);
    const id = textAt(part, "toolCallId") ?? `${request} ${at}`;
    const steps = part.kind === "textEditGroup" ? editSteps(id, part) : commandSteps(id, part, data);
    lines.push({ hasOwnIds: true, time: numberAt(fieldsOf(data.terminalCommandState), "timestamp"), steps: [say(), ...steps] });
    text = "";
  }
  return [...lines, { hasOwnIds: true, steps: [say(), { kind: "turn-end" }] }];
}

function commandSteps(id: string, { isConfirmed }: JsonObject, data: JsonObject): TranscriptStep[] {
  const wasRefused = isConfirmed === false || REFUSED.includes(fieldsOf(isConfirmed).type);
  if (data.kind === "todoList")
    return [
      { kind: "call", id, name: "manage_todo_list", input: data },
      { kind: "result", id, output: "" },
    ];
  if (data.kind !== "terminal" || wasRefused) return [{ kind: "call", id, name: "", input: {} }];
  const command = textAt({ ...data, ...fieldsOf(data.commandLine) }, "userEdited", "original", "command");
  const state = fieldsOf(data.terminalCommandState);
  return [
    { kind: "call", id, name: "run_in_terminal", input: { command, cwd: pathOf(data.cwd), isBackground: data.isBackground } },
    {
      kind: "result",
      id,
      output: textAt(fieldsOf(data.terminalCommandOutput), "text") ?? "",
      result: { exitCode: state.exitCode },
      durationMs: numberAt(state, "duration"),
    },
  ];
}

/** The chat keeps what was written, and not what it replaced. */
function editSteps(id: string, part: JsonObject): TranscriptStep[] {
  const structuredPatch = listAt(part, "edits")
    .flat()
    .map(fieldsOf)
    .map((edit) => {
      const start = numberAt(fieldsOf(edit.range), "startLineNumber");
      const lines = (textAt(edit, "text") ?? "").split(/\r?\n/).filter((line) => line.trim() !== "");
      return { oldStart: start, newStart: start, lines: lines.map((line) => `+${line}`) };
    });
  return [
    { kind: "call", id, name: "edit", input: { path: pathOf(part.uri) } },
    { kind: "result", id, output: "", result: { structuredPatch } },
  ];
}

function nameOf(part: JsonObject): string {
  const target = fieldsOf(part.inlineReference);
  return textAt({ ...target, ...part }, "name") ?? (pathOf(target) ?? pathOf(target.uri))?.split(/[\\/]/).at(-1) ?? "";
}

function pathOf(uri: unknown): string | undefined {
  const path = textAt(fieldsOf(uri), "path", "fsPath");
  return path && fromUrlPath(path);
}
