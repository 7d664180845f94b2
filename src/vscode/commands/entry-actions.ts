import * as vscode from "vscode";
import type { Side } from "../../engine/core/curation-api";
import type { Entry, MarkedEntry } from "../../engine/core/entry";
import { clip } from "../../engine/core/strings";
import { openNote } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import { flatten, openingOf } from "../text/entry-text";
import { inert } from "../text/plain-text";
import { busy } from "./busy";
import { askForCorrection } from "./correction-box";

const FEEDBACK_MS = 4000;
const SLACK_CHARACTERS = 8;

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
export async function correctEntry(root: MemoryRoot, chosen: MarkedEntry): Promise<void> {
  const entry = await latestOf(root, chosen);
  // The first entry of a note that we wrote has the note's own id, which is also in its file's name.
  const standsForNote = entry.path.endsWith(`-${entry.id.slice(0, 6)}.md`);
  const sections = standsForNote ? (await root.memory.call("entries", entry.path)).length : 1;
  const answer = await askForCorrection(entry, { folder: root.settings.folder, sections });
  if (answer === "edit") await openNote(root.uriOf(entry.path), entry.startLine);
  if (typeof answer !== "object") return;
  const { path } = await busy(root.memory.call("remember", { text: answer.text, supersedes: entry.id }));
  await announce(root, `Corrected in ${path}. The old entry is marked as superseded.`, path);
}

/** A second correction of one entry would stand beside the first, and both would count as true. */
async function latestOf(root: MemoryRoot, entry: MarkedEntry, passed: string[] = []): Promise<MarkedEntry> {
  if (!entry.supersededBy || passed.includes(entry.id)) return entry;
  const { entry: next } = await root.memory.call("get", entry.supersededBy);
  return next ? latestOf(root, next, [...passed, entry.id]) : entry;
}

export async function shareEntry(root: MemoryRoot, entry: Entry): Promise<void> {
  const { path } = await root.memory.call("share", entry.id);
  await announce(root, `Shared as ${path}. It reaches your team when you commit it.`, path);
}

export async function settleContradiction(root: MemoryRoot, entry: Entry, onDecided: () => void): Promise<void> {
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
  const loser = chosen.keep === undefined ? undefined : sides[1 - chosen.keep];
  if (loser && !(await maySupersede(root, loser))) return;
  if (loser) onDecided();
  const { id } = await busy(root.memory.call("settle", { id: entry.id, keep: chosen.keep }));
  await root.refresh();
  const lost = loser?.entry;
  if (lost && (await vscode.window.showInformationMessage(inert(`Superseded “${openingOf(lost)}”`), "Undo"))) {
    await busy(root.memory.call("forget", { id, undo: true }));
    await root.refresh();
  }
}

/** A note's entry is superseded whole, so one that says more than the statement is better edited. */
async function maySupersede(root: MemoryRoot, { text, entry }: Side): Promise<boolean> {
  if (!entry || entry.layer === "raw" || flatten(entry.text).length <= text.length + SLACK_CHARACTERS) return true;
  const detail = `All of this would be left out of contexts:\n\n${clip(entry.text, 600)}`;
  const answer = await vscode.window.showWarningMessage(
    "That entry says more than this.",
    { modal: true, detail },
    "Edit It",
    "Supersede All",
  );
  if (answer === "Edit It") await openNote(root.uriOf(entry.path), entry.startLine);
  return answer === "Supersede All";
}

async function announce(root: MemoryRoot, message: string, path: string): Promise<void> {
  await root.refresh();
  if (await vscode.window.showInformationMessage(inert(message), "Open")) await vscode.window.showTextDocument(root.uriOf(path));
}
