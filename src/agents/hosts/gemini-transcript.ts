import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fieldsOf, listAt, textAt, textOf, type JsonObject } from "../fields";
import { HOOK_CONTEXT } from "../messages";
import { transcriptFilesIn, foldersIn, type LineReader, type Transcript, type TranscriptFormat, type TranscriptStep } from "./transcript";
import { hostFolder } from "./user-level";

export const SUMMARY_TAG = "<state_snapshot>";
/** A subagent's file is in a folder that is named after its parent's session. */
const CHATS = /\/(session-[^/]+\.jsonl?|chats\/[^/]+\/[^/]+\.jsonl)(\.gz)?$/i;
const ADDED_TO_PROMPT = new RegExp(`${HOOK_CONTEXT.open}[^]*?${HOOK_CONTEXT.close}|--- Content from referenced files ---[^]*`, "g");

export const geminiTranscripts: TranscriptFormat = {
  pattern: CHATS,
  folders: () => [projectsFolder()],
  async find({ checkouts, isOurs, examine }) {
    const found: Transcript[] = [];
    for (const project of foldersIn(projectsFolder())) {
      const root = rootOf(project, checkouts);
      if (root && isOurs(root)) found.push(...(await examine(transcriptFilesIn(join(project, "chats"), CHATS))));
    }
    return found;
  },
  identify: ({ path }, { checkouts }) =>
    Promise.resolve({
      kind: /\.json(\.gz)?$/i.test(path) ? "chat" : "transcript",
      cwd: rootOf(path.replace(/[\\/]chats([\\/][^\\/]+){1,2}$/, ""), checkouts),
    }),
  sessionOf: (path) => basename(dirname(path)),
  lineReader: geminiReader,
  // Older versions kept a session as one object.
  async readChat(file) {
    const [session, read] = [fieldsOf(await file.whole()), geminiReader()];
    const lines = [session, ...listAt(session, "messages").map(fieldsOf)].map(read);
    return { lines: lines.filter((line) => line !== undefined), unreadable: lines.filter((line) => !line).length };
  },
};

export function geminiHome(): string {
  return hostFolder("GEMINI_CLI_HOME", ".");
}

function projectsFolder(): string {
  return join(geminiHome(), ".gemini", "tmp");
}

/** Older versions named a project's folder by the hash of its path. */
function rootOf(project: string, checkouts: string[]): string | undefined {
  const marker = join(project, ".project_root");
  return existsSync(marker) ? readFileSync(marker, "utf8").trim() : checkouts.find((each) => hash("sha256", each) === basename(project));
}

export function promptIn(text: string): string {
  return text.replace(ADDED_TO_PROMPT, "").trim();
}

export function summaryIn({ type, content }: JsonObject): string | undefined {
  const text = type === "user" ? textOf(content) : "";
  // The model's reasoning may come first, and it may put a fence around the whole.
  const [start, end] = [text.lastIndexOf(SUMMARY_TAG), text.search(/<\/state_snapshot>[\s`]*$/)];
  return start >= 0 && end > start ? text.slice(start + SUMMARY_TAG.length, end) : undefined;
}

/**
 * Gemini CLI also writes as the user its own context, tools' results, and copies of what outlives a compaction.
 * So a prompt is what the model answered, and it is told with that answer.
 */
function geminiReader(): LineReader {
  const [times, calls] = [new Map<unknown, string | undefined>(), new Set<string>()];
  let unanswered: JsonObject | undefined;
  let latest = 0;

  return (line) => {
    const { id, type, content } = line;
    const [time, isNew] = [textAt(line, "timestamp"), !times.has(id)];
    if (line.projectHash)
      return line.kind === "subagent" ? { steps: [], isSubagent: true } : { steps: [], session: textAt(line, "sessionId") };
    if (line.$rewindTo) {
      const since = times.get(line.$rewindTo);
      // The line has no time, and records tell time to the second.
      return since ? { time: latest + 1000, steps: [{ kind: "rollback", since }] } : { steps: [] };
    }
    if (line.$set || line.$patch || type === "info" || type === "warning" || type === "error") return { steps: [] };
    if (!id || !time || (type !== "user" && type !== "gemini")) return undefined;
    if (isNew) times.set(id, time);
    for (const each of [line, ...listAt(line, "toolCalls")]) latest = Math.max(latest, Date.parse(String(fieldsOf(each).timestamp)) || 0);
    if (type === "user") {
      const summary = summaryIn(line);
      if (isNew) unanswered = summary || listAt(line, "content").some((part) => fieldsOf(part).functionResponse) ? undefined : line;
      return { time, steps: summary ? [{ kind: "summary", text: summary }] : [] };
    }
    // Only a copy has a list here. A message is written again as each of its calls ends.
    if (typeof content !== "string") return { steps: [] };
    const ended = listAt(line, "toolCalls")
      .map(fieldsOf)
      .filter((call) => call.result && !calls.has(String(call.id)));
    for (const call of ended) calls.add(String(call.id));
    const prompt = isNew ? unanswered : undefined;
    if (isNew) unanswered = undefined;
    return {
      model: textAt(line, "model"),
      time: textAt(prompt ?? ended.at(-1) ?? line, "timestamp"),
      // A hook is not told a call's id.
      hasOwnIds: ended.length > 0,
      steps: [
        ...(prompt ? [promptStep(prompt)] : []),
        ...(isNew && content ? [{ kind: "reply" as const, text: content }] : []),
        ...ended.flatMap(callSteps),
      ],
    };
  };
}

function promptStep({ content, displayContent }: JsonObject): TranscriptStep {
  const isMachines = /^(System: |Please continue\.$)/.test(textOf(content));
  return isMachines
    ? { kind: "prompt", text: textOf(content), speaker: "system", isMidTurn: true }
    : { kind: "prompt", text: promptIn(textOf(displayContent ?? content)) };
}

function callSteps(call: JsonObject): TranscriptStep[] {
  const id = String(call.id);
  const response = fieldsOf(fieldsOf(fieldsOf(listAt(call, "result")[0]).functionResponse).response);
  return [
    { kind: "call", id, name: textAt(call, "name") ?? "", input: call.args },
    {
      kind: "result",
      id,
      output: textAt(response, "output", "error") ?? "",
      result: { returnDisplay: call.resultDisplay },
      failed: call.status !== "success",
    },
  ];
}
