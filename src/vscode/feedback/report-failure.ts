import * as vscode from "vscode";
import { causeOf, MemoryError } from "../../platform/errors";
import { inert } from "../text/plain-text";

const FEEDBACK_MS = 5000;

/** The one place where an error becomes a message. Work that the user cancelled needs none. */
export async function reportFailure(work: PromiseLike<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (error instanceof MemoryError && error.code === "cancelled") return;
    void vscode.window.showErrorMessage(inert(`Memory: ${causeOf(error)}`));
  }
}

/** For a change that waits for the digests to be brought into line. */
export function busy<Result>(work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Memory: updating digests" }, () => work);
}

/** Says what was done, with one button. The action is over by then, however long the message stays up. */
export function offer(message: string, button: string, chosen: () => unknown): void {
  void reportFailure(vscode.window.showInformationMessage(inert(message), button).then((answer) => answer && chosen()));
}

export function offerToOpen(message: string, file: vscode.Uri): void {
  offer(message, "Open", () => vscode.window.showTextDocument(file));
}

/** Says in the status bar what was done, where a notification would be too much. */
export function acknowledge(message: string): void {
  vscode.window.setStatusBarMessage(message, FEEDBACK_MS);
}
