import * as vscode from "vscode";

const WALKTHROUGH = "workspace-memory.workspace-memory#start";

export async function openWalkthrough(): Promise<void> {
  // The editor reads extensions' walkthroughs on first use, and meanwhile opens its own. Unticking a step that does not exist is such a use.
  await Promise.allSettled([vscode.commands.executeCommand("welcome.markStepIncomplete", `${WALKTHROUGH}#none`)]);
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", WALKTHROUGH);
}
