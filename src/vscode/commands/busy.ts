import * as vscode from "vscode";

/** For a change that waits for the digests to be brought into line. */
export function busy<Result>(work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Memory: updating digests" }, () => work);
}
