import * as vscode from "vscode";
import type { CodePlace, LostPlace, NewPlace } from "../../api/anchors";
import type { EntryAction, Placed } from "../../api/curation";
import type { Entry, MarkedEntry } from "../../api/entry";
import { linesText } from "../../api/why-text";
import { MemoryError } from "../../platform/errors";
import { KNOWLEDGE_FOLDER } from "../../workspace/memory-folder";
import { actOnce } from "../feedback/act-once";
import { acknowledge, busy, offer, offerToOpen } from "../feedback/report-failure";
import { assertSaved, openNote } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import { oneLineOf, openingOf } from "../text/entry-text";
import { inert } from "../text/plain-text";
import { selectedCode } from "./selected-code";

/** What every view can do with an entry. */
export const ENTRY_ACTIONS = {
  pin: (root: MemoryRoot, entry: Placed) => pinEntry(root, entry, true),
  unpin: (root: MemoryRoot, entry: Placed) => pinEntry(root, entry, false),
  correct: correctEntry,
  share: shareEntry,
  sharePersonal,
  confirm: confirmEntry,
  forget: forgetEntry,
} satisfies Record<EntryAction, (root: MemoryRoot, entry: MarkedEntry) => Promise<void>>;

/** For a view that knows an entry only by its id. */
export function actOnId(
  root: MemoryRoot,
  id: string,
  action: string,
  act: (root: MemoryRoot, entry: MarkedEntry) => Promise<unknown>,
): Promise<void> {
  return actOnce(root, id, action, async () => {
    const { entry } = await root.memory.call("get", id);
    if (!entry) throw new MemoryError("not_found", `"${id}" is not an entry's id.`);
    await act(root, entry);
  });
}

async function pinEntry(root: MemoryRoot, entry: Placed, pinned: boolean): Promise<void> {
  assertSaved(root, entry);
  await root.change("pin", { id: entry.id, pinned });
  acknowledge(pinned ? "$(pinned) Pinned: every context now has it" : "$(pin) Unpinned");
}

async function confirmEntry(root: MemoryRoot, entry: MarkedEntry): Promise<void> {
  assertSaved(root, entry);
  const lost = entry.personal ? undefined : await root.memory.call("lostPlace", entry.id);
  const place = lost && (await pickPlace(root, lost));
  if (lost && !place) throw new MemoryError("cancelled", "No place was chosen.");
  await root.change("confirm", entry.id, place);
  acknowledge(`$(check) Confirmed ${entry.personal ? "for all your projects" : "for the code as it is now"}`);
}

/** The old entry stays, marked as superseded, so nothing is lost. */
async function correctEntry(root: MemoryRoot, chosen: MarkedEntry): Promise<void> {
  if (chosen.personal) return void (await openNote(root.uriOf(chosen.path), chosen.startLine));
  // A second correction of one entry would stand beside the first, and both would count as true.
  const entry = chosen.supersededBy ? await root.memory.call("latest", chosen.id) : chosen;
  const sections = entry.standsForNote ? (await root.memory.call("entries", entry.path)).length : 1;
  const answer = await askForCorrection(entry, { folder: root.memoryFolder, sections });
  if (answer === "edit") await openNote(root.uriOf(entry.path), entry.startLine);
  if (typeof answer !== "object") return;
  const { path } = await busy(root.change("remember", { text: answer.text, supersedes: entry.id }));
  offerToOpen(`Corrected in ${path}. The old entry is marked as superseded.`, root.uriOf(path));
}

async function shareEntry(root: MemoryRoot, entry: Placed): Promise<void> {
  assertSaved(root, entry);
  // Its row may be older than its sharing.
  if (!(await root.memory.call("get", entry.id)).entry?.local) return;
  const { path } = await root.change("share", entry.id);
  offerToOpen(`Shared as ${path}. It reaches your team when you commit it.`, root.uriOf(path));
}

async function sharePersonal(root: MemoryRoot, entry: Placed): Promise<void> {
  assertSaved(root, entry);
  const { path } = await root.change("share", entry.id, { personal: true });
  offerToOpen("Copied to your personal notes. Your agents are given it in every project.", root.uriOf(path));
}

/** An entry of one paragraph is there to be changed. A longer one can be replaced by a sentence, or edited in its file. */
function askForCorrection(
  entry: Entry,
  { folder, sections }: { folder: string; sections: number },
): Promise<{ text: string } | "edit" | undefined> {
  const box = vscode.window.createInputBox();
  const old = (sections === 1 && oneLineOf(entry)) || "";
  box.title = "Correct";
  box.value = old;
  box.placeholder = "What is true now?";
  box.prompt = inert(
    `Saves a note in ${folder}/${KNOWLEDGE_FOLDER} that supersedes ${sections > 1 ? `all ${sections} sections of ` : ""}“${openingOf(entry)}”`,
  );
  box.ignoreFocusOut = true;
  box.buttons =
    entry.layer === "raw" || entry.commit ? [] : [{ iconPath: new vscode.ThemeIcon("go-to-file"), tooltip: "Edit Its File Instead" }];
  return new Promise<{ text: string } | "edit" | undefined>((resolve) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidAccept(() => {
      const text = box.value.trim();
      if (text && text !== old) resolve({ text });
      else box.validationMessage = text ? "Nothing has changed yet." : "Type what is true now.";
    });
    box.onDidTriggerButton(() => resolve("edit"));
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => box.dispose());
}

/** Forgetting only hides, so it offers to undo where a deletion would ask first. */
export async function forgetEntry(root: MemoryRoot, entry: Pick<Entry, "id" | "path" | "title" | "text">, verb = "Forgot"): Promise<void> {
  const forget = async (undo: boolean): Promise<void> => {
    assertSaved(root, entry);
    await busy(root.change("forget", { id: entry.id, undo }));
  };
  await forget(false);
  offer(`${verb} “${openingOf(entry)}”`, "Undo", () => forget(true));
}

/** Only a person can say where a note belongs once its code cannot be found. */
async function pickPlace(root: MemoryRoot, { file, symbol, choices }: LostPlace): Promise<NewPlace | undefined> {
  const row = (label: string, place: CodePlace): vscode.QuickPickItem & { place: NewPlace } => ({
    label,
    description: linesText([place]),
    place,
  });
  const selected = vscode.window.activeTextEditor?.selection.isEmpty ? undefined : selectedCode([root])?.request;
  const rows = [
    ...(selected?.lines && selected.file === file
      ? [row("$(selection) The selection", { file, text: selected.text, ...selected.lines })]
      : []),
    ...choices.map((place) => row(`$(symbol-method) ${inert(place.symbol ?? "")}`, place)),
    { label: "$(file) The whole file", place: { file } },
  ];
  const chosen = await vscode.window.showQuickPick(rows, {
    title: inert(`${symbol ?? "The note's code"} is no longer in ${file}`),
    placeHolder: "Which code is the note about now? For other lines, select them first.",
  });
  return chosen?.place;
}
