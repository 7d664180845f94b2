import * as vscode from "vscode";
import { existsSync } from "node:fs";
import { agentProblemsIn } from "../../agents/agent-problems";
import type { MemoryRoots } from "../roots/memory-roots";
import { SHELL_INTEGRATION, type CommandGap, type WatchedRoot } from "./recording-gaps";

/** Hooks and the launcher live outside the workspace, where no watcher reports on them. */
const LOOK_EVERY_MS = 5000;
/** A shell with a slow profile takes a while to announce itself. */
const SHELL_WAIT_MS = 10_000;

/** Marks each root with the trouble that its terminals and agents have. */
export class GapWatcher implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly overdue = new WeakSet<vscode.Terminal>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly roots: MemoryRoots) {
    const look = (): void => this.look();
    const timer = setInterval(look, LOOK_EVERY_MS);
    const startWaiting = (terminal: vscode.Terminal): void =>
      void setTimeout(() => {
        this.overdue.add(terminal);
        look();
      }, SHELL_WAIT_MS).unref();
    vscode.window.terminals.forEach(startWaiting);
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      roots.onDidChange(look),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SHELL_INTEGRATION) && look()),
      vscode.window.onDidOpenTerminal(startWaiting),
      vscode.window.onDidCloseTerminal(look),
      vscode.window.onDidChangeTerminalState(look),
      vscode.window.onDidChangeTerminalShellIntegration(look),
      { dispose: () => clearInterval(timer) },
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private look(): void {
    const roots: readonly WatchedRoot[] = this.roots.all;
    const marks = (): string => JSON.stringify(roots.map(({ commandGap, agentTrouble }) => [commandGap, agentTrouble]));
    const before = marks();
    for (const root of roots) {
      const { status } = root;
      root.commandGap = this.commandGap();
      root.agentTrouble = status && existsSync(status.workspace) ? agentProblemsIn(status.workspace, status.capture.state) : [];
    }
    if (marks() !== before) this.changed.fire();
  }

  private commandGap(): CommandGap | undefined {
    if (vscode.workspace.getConfiguration().get(SHELL_INTEGRATION) === false) return "setting";
    // Tasks and extensions name their terminals, which need not be shells.
    const isSilentShell = (terminal: vscode.Terminal): boolean =>
      this.overdue.has(terminal) && terminal.state.isInteractedWith && !terminal.shellIntegration && !terminal.creationOptions.name;
    return vscode.window.terminals.some(isSilentShell) ? "shell" : undefined;
  }
}
