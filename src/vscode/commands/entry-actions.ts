import * as vscode from "vscode";
import type { Entry } from "../../engine/core/entry";
import { clip } from "../../engine/core/strings";
import { openNote } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import { flatten, openingOf } from "../text/entry-text";
import { inert } from "../text/plain-text";
import { askForCorrection } from "./correction-box";

const FEEDBACK_MS = 4000;

export async function pinEntry(root: MemoryRoot, entry: Entry, pinned: boolean): Promise<void> {
  await root.memory.call("pin", { id: entry.id, pinned });
  await root.refresh();
  vscode.window.setStatusBarMessage(pinned ? "$(pinned) Pinned: every context now has it" : "$(pin) Unpinned", FEEDBACK_MS);
}

export async function confirmEntry(root: MemoryRoot, entry: Entry): Promise<void> {
  await root.memory.call("confirm", entry.id);
  await root.refresh();
  vscode.window.setStatusBarMessage("$(check) Confirmed for the code as it is now", FEEDBACK_MS);
}

/** The old entry stays, marked as superseded, so nothing is lost. */
export async function correctEntry(root: MemoryRoot, entry: Entry): Promise<void> {
  const answer = await askForCorrection(entry, root.settings.folder);
  if (answer === "edit") await openNote(root.uriOf(entry.path), entry.startLine);
  if (typeof answer !== "object") return;
  const { path } = await busy(root.memory.call("remember", { text: answer.text, supersedes: entry.id }));
  await announce(root, `Corrected in ${path}. The old entry is marked as superseded.`, path);
}

export async function shareEntry(root: MemoryRoot, entry: Entry): Promise<void> {
  const { path } = await root.memory.call("share", entry.id);
  await announce(root, `Shared as ${path}. It reaches your team when you commit it.`, path);
}

export async function settleContradiction(root: MemoryRoot, entry: Entry): Promise<void> {
  const sides = await root.memory.call("sides", entry.id);
  const choices = sides.map(({ text, source }, at) => ({
    label: `$(check) ${inert(clip(flatten(text).replace(/\\(.)/g, "$1"), 200))}`,
    description: at === 0 ? "older" : "newer",
    detail: inert(`${source.path}:${source.startLine}`),
    keep: at as 0 | 1 | undefined,
  }));
  const both = { label: "$(close) They do not contradict", description: "", detail: "Both stay as they are", keep: undefined };
  const chosen = await vscode.window.showQuickPick([...choices, both], {
    title: "Settle the Contradiction",
    placeHolder: "Which is true? The other is marked as superseded, and left out of contexts.",
  });
  if (!chosen) return;
  const { id } = await busy(root.memory.call("settle", { id: entry.id, keep: chosen.keep }));
  await root.refresh();
  const lost = chosen.keep === undefined ? undefined : sides[1 - chosen.keep].entry;
  if (lost && (await vscode.window.showInformationMessage(inert(`Superseded “${openingOf(lost)}”`), "Undo"))) {
    await busy(root.memory.call("forget", { id, undo: true }));
    await root.refresh();
  }
}

/** These wait for the digests to be brought into line. */
function busy<Result>(work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Memory: updating digests" }, () => work);
}

async function announce(root: MemoryRoot, message: string, path: string): Promise<void> {
  await root.refresh();
  if (await vscode.window.showInformationMessage(inert(message), "Open")) await vscode.window.showTextDocument(root.uriOf(path));
}
