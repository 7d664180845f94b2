import { fileURLToPath } from "node:url";
import { listIn } from "../../platform/json";
import { fieldsOf, numberAt, textAt, textOf, type JsonObject } from "../fields";
import { callsIn, type ScriptCall } from "./codex-script";
import type { TranscriptStep } from "./transcript";

/** What Codex writes above a command's output. */
const HEADER = /^(?:(?:Chunk ID|Wall time|Exit code|Process (?:exited|running)|Original token count|Total output lines)\b.*\n)+Output:\n?/;
const STILL_RUNNING = /^Process running with session ID (\d+)$/m;
const SCRIPT_HEADER = /^Script (?:(completed)|failed|terminated|running with cell ID (\S+))\n(?:Wall time ([\d.]+).*\n)?Output:\n?/;
const COMMAND = /^(exec_command|shell_command|write_stdin)$/;
const MOST_OUTPUT = 256 * 1024;
const USUAL_WAIT_MS = 10_000;
/** Marks the id of a call inside a script. Hooks know that call by another. */
export const IN_SCRIPT = " call ";

interface Script {
  id: string;
  calls: ScriptCall[];
  printed: string[];
}

/**
 * The tool calls of one transcript. Most are made from inside a script. Newer versions of Codex also write an item for each command and
 * patch, which is taken in place of the script's text, since it has the hook's id and says what really happened.
 */
export class CodexCalls {
  /** The header says that there should be items. A transcript that Codex converted has none all the same. */
  expectsItems = false;
  private readonly hasItems = { commands: false, patches: false };
  /** A command that takes more than a few seconds is polled by later calls, and the last of them has its exit code. */
  private readonly running = new Map<string, { id: string; output: string }>();
  private readonly polls = new Map<string, string>();
  /** By the call whose output is awaited, or by the cell in which they still run. */
  private readonly scripts = new Map<string, Script>();

  call(id: string, name: string, input: unknown): TranscriptStep[] {
    const cell = name === "wait" && this.scripts.get(`cell ${textAt(fieldsOf(input), "cell_id")}`);
    if (cell) this.scripts.set(id, cell);
    else if (name === "exec" && typeof input === "string") this.scripts.set(id, { id, calls: callsIn(input), printed: [] });
    else if (name === "write_stdin") this.polls.set(id, processOf(input));
    else return [{ kind: "call", id, name, input }];
    return [];
  }

  output(id: string, content: unknown): TranscriptStep[] {
    const blocks = (Array.isArray(content) ? content : [fieldsOf(content).content ?? content]).map((block) => textOf([block]));
    const [script, polled] = [this.scripts.get(id), this.polls.get(id)];
    this.scripts.delete(id);
    this.polls.delete(id);
    if (script) return this.scriptSteps(script, blocks);
    const text = textOf(content) || blocks.join("\n");
    const header = HEADER.exec(text)?.[0] ?? "";
    const process = polled ?? STILL_RUNNING.exec(header)?.[1];
    if (process === undefined) return [{ kind: "result", id, output: text, result: fieldsOf(text) }];
    const command = this.addOutput(process, id, text.slice(header.length));
    if (STILL_RUNNING.test(header)) return [];
    this.running.delete(process);
    return [{ kind: "result", id: command.id, output: header + command.output }];
  }

  command(id: string, item: JsonObject): TranscriptStep[] {
    this.hasItems.commands = true;
    for (const [process, command] of this.running) if (command.id === id || command.id.includes(IN_SCRIPT)) this.running.delete(process);
    if (item.status === "declined" || item.source === "unified_exec_interaction") return [];
    const duration = fieldsOf(item.duration);
    const durationMs = Math.round((numberAt(duration, "secs") ?? 0) * 1000 + (numberAt(duration, "nanos") ?? 0) / 1e6) || undefined;
    const output = textAt(item, "aggregated_output", "stdout") ?? "";
    return [
      { kind: "call", id, name: "shell", input: { command: item.command, workdir: folderOf(item) } },
      { kind: "result", id, output: "", result: { output, exit_code: item.exit_code }, durationMs },
    ];
  }

  patch(id: string, item: JsonObject): TranscriptStep[] {
    this.hasItems.patches = true;
    const failed = item.success === false || (item.status ?? "completed") !== "completed";
    const sections = Object.entries(fieldsOf(item.changes)).map(([path, change]) => sectionOf(path, fieldsOf(change)));
    return [
      { kind: "call", id, name: "apply_patch", input: ["*** Begin Patch", ...sections, "*** End Patch"].join("\n") },
      { kind: "result", id, output: "", failed },
    ];
  }

  /** The commands whose end was never seen. */
  endTurn(): TranscriptStep[] {
    const unfinished = Array.from(this.running.values(), (command): TranscriptStep => ({ kind: "result", ...command }));
    this.running.clear();
    this.scripts.clear();
    return unfinished;
  }

  private addOutput(process: string, id: string, more: string): { id: string; output: string } {
    const first = this.running.get(process) ?? { id, output: "" };
    const command = { id: first.id, output: (first.output + more).slice(-MOST_OUTPUT) };
    this.running.set(process, command);
    return command;
  }

  private scriptSteps(script: Script, [first = "", ...rest]: string[]): TranscriptStep[] {
    const [header = "", completed, cell, seconds] = SCRIPT_HEADER.exec(first) ?? [];
    script.printed.push(...(first === header ? [] : [first.slice(header.length)]), ...rest);
    if (cell) {
      this.scripts.set(`cell ${cell}`, script);
      return [];
    }
    const results = resultsOf(script);
    return script.calls.flatMap((call, at): TranscriptStep[] => {
      const { name, input, isCertain } = call;
      const [id, result, isCommand] = [`${script.id}${IN_SCRIPT}${at}`, results.get(call), COMMAND.test(name)];
      if (isCommand ? this.hasItems.commands : name === "apply_patch" && this.hasItems.patches) return [];
      const isProven = result?.exit_code !== undefined || result?.session_id !== undefined;
      // A script that failed may have stopped anywhere.
      if (!isProven && !completed) return [];
      if ((!isProven && !isCertain) || input === undefined) return [{ kind: "unknown-call" }];
      const output = textAt(result ?? {}, "output") ?? "";
      const started: TranscriptStep[] = name === "write_stdin" ? [] : [{ kind: "call", id, name, input }];
      if (!isCommand) return [...started, { kind: "result", id, output }];

      const process = name === "write_stdin" ? processOf(input) : result?.session_id === undefined ? id : processOf(result);
      const command = this.addOutput(process, id, output);
      const mayHaveYielded = Number(seconds) * 1000 >= (numberAt(fieldsOf(input), "yield_time_ms") ?? USUAL_WAIT_MS);
      const isRunning = name === "write_stdin" || result?.session_id !== undefined || (this.expectsItems && mayHaveYielded);
      if (result?.exit_code === undefined && isRunning) return started;
      this.running.delete(process);
      return [...started, { kind: "result", ...command, result: { exit_code: result?.exit_code } }];
    });
  }
}

/** What a script printed is matched to its calls only where the numbers agree. It may print a command's whole result, or only its output. */
function resultsOf({ calls, printed }: Script): Map<ScriptCall, JsonObject> {
  const commands = calls.filter(({ name }) => COMMAND.test(name));
  const whole = printed.flatMap(commandResults);
  const inOrder = (wanted: ScriptCall[], results: JsonObject[]): Map<ScriptCall, JsonObject> =>
    new Map(wanted.map((call, at) => [call, results[at]]));
  if (whole.length > 0) return inOrder(whole.length === commands.length ? commands : [], whole);
  const outputs = printed.map((output) => ({ output }));
  if (calls.length === 1) return inOrder(calls, [{ output: printed.join("\n") }]);
  return inOrder([calls, commands].find(({ length }) => length === printed.length) ?? [], outputs);
}

/** One, or the list that `Promise.all` gives. */
function commandResults(text: string): JsonObject[] {
  return listIn(`[${text}]`)
    .flat()
    .map(fieldsOf)
    .filter((each) => typeof each.output === "string" && numberAt(each, "exit_code", "session_id") !== undefined)
    .map((each) => ({ ...each, exit_code: numberAt(each, "exit_code"), session_id: numberAt(each, "session_id") }));
}

function processOf(holder: unknown): string {
  return JSON.stringify(fieldsOf(holder).session_id ?? 0);
}

export function withoutHeader(printed: string): { output: string; exitCode?: number } | undefined {
  const header = HEADER.exec(printed)?.[0];
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header ?? "")?.[1];
  return header ? { output: printed.slice(header.length), exitCode: code === undefined ? undefined : Number(code) } : undefined;
}

export function folderOf(item: JsonObject): string | undefined {
  const cwd = textAt(item, "cwd");
  try {
    // The transcript may come from another system.
    return cwd?.startsWith("file:") ? fileURLToPath(cwd, { windows: /^file:\/\/(\/[a-z]:|[^/])/i.test(cwd) }) : cwd;
  } catch {
    return undefined;
  }
}

function sectionOf(path: string, change: JsonObject): string {
  if (change.type === "delete") return `*** Delete File: ${path}`;
  if (change.type === "add")
    return `*** Add File: ${path}\n+${(textAt(change, "content") ?? "").replace(/\n$/, "").replaceAll("\n", "\n+")}`;
  const movedTo = textAt(change, "move_path");
  return `*** Update File: ${path}\n${movedTo ? `*** Move to: ${movedTo}\n` : ""}${textAt(change, "unified_diff") ?? ""}`;
}
