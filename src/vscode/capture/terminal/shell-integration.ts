import * as vscode from "vscode";
import { SHELL_INTEGRATION, type CommandGap } from "../../roots/root-state";

/** A shell with a slow profile takes a while to announce itself. */
const WAIT_MS = 10_000;

/** Knows when the terminal reports no commands, which would otherwise go unnoticed until they were needed. */
export class ShellIntegration implements vscode.Disposable {
  gap?: CommandGap;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly overdue = new WeakSet<vscode.Terminal>();
  private readonly subscriptions: vscode.Disposable;

  constructor() {
    const update = (): void => this.update();
    const startWaiting = (terminal: vscode.Terminal): void =>
      void setTimeout(() => {
        this.overdue.add(terminal);
        update();
      }, WAIT_MS).unref();
    vscode.window.terminals.forEach(startWaiting);
    update();
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SHELL_INTEGRATION) && update()),
      vscode.window.onDidOpenTerminal(startWaiting),
      vscode.window.onDidCloseTerminal(update),
      vscode.window.onDidChangeTerminalState(update),
      vscode.window.onDidChangeTerminalShellIntegration(update),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    // Tasks and extensions name their terminals, which need not be shells.
    const isSilentShell = (terminal: vscode.Terminal): boolean =>
      this.overdue.has(terminal) && terminal.state.isInteractedWith && !terminal.shellIntegration && !terminal.creationOptions.name;
    const gap =
      vscode.workspace.getConfiguration().get(SHELL_INTEGRATION) === false
        ? "setting"
        : vscode.window.terminals.some(isSilentShell)
          ? "shell"
          : undefined;
    if (gap === this.gap) return;
    this.gap = gap;
    this.changed.fire();
  }
}
