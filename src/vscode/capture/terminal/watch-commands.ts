import * as vscode from "vscode";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { INCOMPLETE_MARK } from "../../../api/events";
import { shellWord } from "../../../platform/strings";
import { within } from "../../../platform/waiting";
import type { Recorders } from "../recorders";
import type { TypedLineReader } from "./bash-history";
import { RunningCommand, type CommandResult } from "./running-command";
import type { TypedLines } from "./typed-lines";

/** The last output may arrive after the word that the command has ended. */
const LAST_OUTPUT_MS = 300;

interface Running {
  run: RunningCommand;
  terminal: vscode.Terminal;
  commandLine: vscode.TerminalShellExecutionCommandLine;
  /** Missing until `checked` settles. Until then the command counts as private. */
  readLine?: TypedLineReader;
  checked: Promise<void>;
  drained?: Promise<void>;
  pid?: number;
}

type RunningTask = TaskCommand & { execution: vscode.TaskExecution; startedAt: number };

/** Records terminal commands and tasks. A task shows up as both: its terminal gives the output, and the task says what ran and how it ended. */
export function watchCommands(recorders: Recorders, typedLines: TypedLines): vscode.Disposable {
  const running = new Map<vscode.TerminalShellExecution, Running>();
  const tasks = new Map<number | undefined, RunningTask>();

  function send({ command, cwd }: TaskCommand, { at, since, ...outcome }: CommandResult): void {
    const place = recorders.placeOf(cwd);
    if (place && command.trim() !== "") void place.recorder.add({ type: "exec", command, cwd: place.path || ".", ...outcome }, at, since);
  }

  function started({ execution, terminal, shellIntegration }: vscode.TerminalShellExecutionStartEvent): void {
    const cwd = execution.cwd ?? shellIntegration.cwd;
    const reader = typedLines.started(terminal, execution.commandLine.value);
    if (!recorders.mayRecord(cwd)) return;
    void recorders.placeOf(cwd)?.recorder.flush();
    const onReport = (report: CommandResult): void => {
      const task = tasks.get(entry.pid);
      // A shell task's own line has its variables filled in. That of a process task is junk.
      const isSure = entry.commandLine.confidence === vscode.TerminalShellExecutionCommandLineConfidence.High;
      if (task) return send({ command: isSure ? entry.commandLine.value : task.command, cwd: task.cwd ?? cwd }, report);
      const line = entry.readLine?.(entry.commandLine.value);
      if (line?.isWhole) send({ command: line.text, cwd }, report);
      // The exit code and the output may be those of the part that is missing, and either would pass for a verdict on this part.
      else if (line?.text.trim()) send({ command: line.text + INCOMPLETE_MARK, cwd }, { ...report, exitCode: undefined, output: "" });
      // Of a line that starts with a space the engine keeps only the time, since it may have been the cure.
      else if (!line) send({ command: INCOMPLETE_MARK, cwd }, { ...report, exitCode: undefined, output: "" });
    };
    const editedAt = (): number => recorders.placeOf(tasks.get(entry.pid)?.cwd ?? cwd)?.recorder.editedAt ?? 0;
    const run = new RunningCommand({ startedAt: Date.now(), editedAt, onReport });
    const checked = reader.then((readLine) => void (entry.readLine = readLine));
    const entry: Running = { run, terminal, commandLine: execution.commandLine, checked };
    running.set(execution, entry);
    entry.drained = drain(execution.read(), entry);
  }

  async function ended({ execution, exitCode }: vscode.TerminalShellExecutionEndEvent): Promise<void> {
    const [entry, endedAt] = [running.get(execution), Date.now()];
    if (!entry || tasks.has(await findPid(entry)) || !running.delete(execution)) return;
    // An empty Enter and Ctrl+C at the prompt ran nothing. A subshell did run, though bash reports no exit code for it.
    const isSubshell = entry.commandLine.value.startsWith("(");
    if (exitCode === undefined && !entry.run.hasReported && !isSubshell) return entry.run.cancel();
    entry.commandLine = execution.commandLine;
    await Promise.all([entry.checked, entry.drained && within(LAST_OUTPUT_MS, entry.drained)]);
    entry.run.end(exitCode, endedAt);
  }

  /** For commands that will get no end event. Says whether there was one. */
  function endWhere(applies: (entry: Running) => boolean, exitCode?: number, endedAt = Date.now()): boolean {
    const ending = [...running].filter(([, entry]) => applies(entry));
    for (const [execution, { run }] of ending) {
      running.delete(execution);
      run.end(exitCode, endedAt);
    }
    return ending.length > 0;
  }

  async function taskEnded({ execution, exitCode }: vscode.TaskProcessEndEvent): Promise<void> {
    const [[pid, task] = [], endedAt] = [[...tasks].findLast(([, each]) => each.execution === execution), Date.now()];
    if (!task) return;
    await sleep(LAST_OUTPUT_MS);
    await Promise.all([...running.values()].map(findPid));
    const { startedAt } = task;
    if (!endWhere((entry) => entry.pid === pid, exitCode, endedAt))
      send(task, { output: "", exitCode, durationMs: endedAt - startedAt, at: startedAt, since: startedAt });
    tasks.delete(pid);
  }

  return vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(started),
    vscode.window.onDidEndTerminalShellExecution(ended),
    vscode.window.onDidCloseTerminal((terminal) => endWhere((entry) => entry.terminal === terminal && !tasks.has(entry.pid))),
    vscode.tasks.onDidStartTaskProcess(({ execution, processId }) => {
      const task = taskCommand(execution.task);
      if (!task) return;
      tasks.set(processId, { ...task, execution, startedAt: Date.now() });
      void recorders.placeOf(task.cwd)?.recorder.flush();
    }),
    vscode.tasks.onDidEndTaskProcess(taskEnded),
    { dispose: () => endWhere(() => true) },
  );
}

/** A terminal that is reused for a task starts its command while it still has the last one's process. */
async function findPid(entry: Running): Promise<number | undefined> {
  return (entry.pid = await entry.terminal.processId);
}

async function drain(chunks: AsyncIterable<string>, entry: Running): Promise<void> {
  for await (const chunk of chunks) {
    entry.run.add(chunk);
    void findPid(entry);
  }
}

interface TaskCommand {
  command: string;
  cwd?: vscode.Uri;
}

/** A task as the command that one would type. A task that an extension runs by itself has none. */
function taskCommand({ execution, scope }: vscode.Task): TaskCommand | undefined {
  const folder = typeof scope === "object" ? scope.uri : vscode.workspace.workspaceFolders?.[0]?.uri;
  const filled = (text: string): string => text.replace(/\$\{workspace(?:Folder|Root)\}/g, () => folder?.fsPath ?? ".");
  if (!(execution instanceof vscode.ProcessExecution || execution instanceof vscode.ShellExecution)) return undefined;
  const [program = "", line] =
    execution instanceof vscode.ProcessExecution ? [execution.process] : [execution.command, execution.commandLine];
  const words = [program, ...(execution.args ?? [])].map((word) => filled(typeof word === "string" ? word : word.value));
  const cwd = filled(execution.options?.cwd ?? ".");
  // A shell task's words go to the shell bare where they can, so `&&` and `$HOME` keep their meaning.
  const isLiteral = (word: string): boolean => execution instanceof vscode.ProcessExecution || /[\s"']/.test(word);
  return {
    command: line ? filled(line) : words.map((word) => (isLiteral(word) ? shellWord(word) : word)).join(" "),
    cwd: folder && !cwd.includes("${") ? vscode.Uri.file(resolve(folder.fsPath, cwd)) : folder,
  };
}
