import * as vscode from "vscode";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { MemoryRoots } from "../../roots/memory-roots";
import { canStart, isPaused, isRecording, isUnasked } from "../../roots/root-state";
import { BashHistory, type TypedLineReader } from "./bash-history";
import { HOOK, HOOK_FILE, HOOK_PS0 } from "./bash-hook";

const SHELLS = /^(?:bash|gitbash|zsh|fish|pwsh|nu)$/;

/** Finds what was typed at a prompt. Bash needs a hook for that. Other shells report the whole line, with its leading space. */
export class TypedLines implements vscode.Disposable {
  private readonly folder: string;
  private readonly shells = new Map<number, BashHistory>();
  private readonly shellNames = new WeakMap<vscode.Terminal, string>();
  private readonly subscriptions: vscode.Disposable;

  constructor(context: vscode.ExtensionContext, roots: MemoryRoots) {
    this.folder = join(context.globalStorageUri.fsPath, "history-marks");
    const variables = context.environmentVariableCollection;
    variables.description = "Lets memory see whole bash lines, and leave out those that start with a space.";
    const hook = join(this.folder, HOOK_FILE);
    const update = (): void => {
      const statuses = roots.all.map(({ status }) => status);
      // From before the yes, so that it is already in the terminals that are open then.
      if (roots.all.some((root) => !canStart(root) && (isRecording(root) || isPaused(root) || isUnasked(root)))) {
        if (!existsSync(hook) || readFileSync(hook, "utf8") !== HOOK) {
          mkdirSync(this.folder, { recursive: true });
          writeFileSync(hook, HOOK);
        }
        if (variables.get("PS0")?.value === HOOK_PS0) return;
        variables.replace("MEMORY_MARKS", this.folder);
        variables.append("PS0", HOOK_PS0);
      } else if (statuses.every(Boolean) && variables.get("PS0")) {
        variables.clear();
      }
    };
    this.subscriptions = vscode.Disposable.from(
      roots.onDidChange(update),
      vscode.window.onDidChangeTerminalState((terminal) => this.noteShell(terminal)),
      vscode.window.onDidCloseTerminal(async ({ processId }) => this.forget(await processId)),
    );
  }

  /** Call it once for each command, as it starts. */
  async started(terminal: vscode.Terminal, reported: string): Promise<TypedLineReader> {
    this.noteShell(terminal);
    const pid = await terminal.processId;
    const file = join(this.folder, String(pid));
    if (pid === undefined || !existsSync(file)) {
      const shell = this.shellNames.get(terminal) ?? launchedShell(terminal);
      // Git Bash runs the hook under a process id of its own, so its marks are not found, but its first report is the hook's.
      return (latest) => ({ text: shell === "gitbash" ? reported : latest, isWhole: shell !== "bash" });
    }
    let marks = "";
    // The file goes when the terminal closes, which may be before the command's last report.
    const history = this.shells.get(pid) ?? new BashHistory(() => (marks = existsSync(file) ? readFileSync(file, "utf8") : marks));
    this.shells.set(pid, history);
    return history.started(reported);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** While a command runs, the editor may name that as the shell. */
  private noteShell(terminal: vscode.Terminal): void {
    const { shell = "" } = terminal.state;
    if (SHELLS.test(shell)) this.shellNames.set(terminal, shell);
  }

  private forget(pid: number | undefined): void {
    if (pid === undefined) return;
    this.shells.delete(pid);
    rmSync(join(this.folder, String(pid)), { force: true });
  }
}

/** The editor does not always name a terminal's shell. */
function launchedShell({ creationOptions }: vscode.Terminal): string {
  return basename(("shellPath" in creationOptions && creationOptions.shellPath) || vscode.env.shell);
}
