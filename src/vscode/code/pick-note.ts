import * as vscode from "vscode";
import { ACTION_LABELS } from "../../api/curation";
import type { MarkedEntry } from "../../api/entry";
import { factsLine } from "../../api/labels";
import { clip } from "../../platform/strings";
import type { MemoryRoot } from "../roots/memory-root";
import { gistOf } from "../text/entry-text";
import { inert } from "../text/plain-text";
import { actionsFor, iconOf, whenAndWhere, type NoteAction } from "./note-text";

export interface RootedNote {
  root: MemoryRoot;
  entry: MarkedEntry;
}

const EFFECTS: Record<NoteAction, string> = {
  open: "Show the note in its file",
  confirm: "It still holds for the code as it is now",
  correct: "Replace it with what is true now",
  forget: "Hide it from searches and agents",
};

/** A list of notes, then what to do with one. Each row's buttons skip the second step. */
export async function pickNote(title: string, notes: RootedNote[]): Promise<(RootedNote & { action: NoteAction }) | undefined> {
  const several = new Set(notes.map(({ root }) => root)).size > 1;
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & RootedNote>();
  picker.title = inert(title);
  picker.placeholder = "Choose a note";
  picker.matchOnDetail = true;
  picker.items = notes.map(({ root, entry }) => ({
    root,
    entry,
    label: `$(${iconOf(entry)}) ${inert(clip(gistOf(entry), 160))}`,
    detail: inert(factsLine([entry.staleReason, several && root.name, whenAndWhere(entry)])),
    buttons: actionsFor(entry).map((action) => ({
      action,
      iconPath: new vscode.ThemeIcon(ACTION_LABELS[action].icon),
      tooltip: ACTION_LABELS[action].label,
    })),
  }));
  const chosen = await new Promise<(RootedNote & { action?: NoteAction }) | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems.length > 0 && resolve(picker.selectedItems[0]));
    picker.onDidTriggerItemButton(({ item, button }) => resolve({ ...item, action: (button as { action?: NoteAction }).action }));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
  const action = chosen && (chosen.action ?? (await pickAction(chosen.entry)));
  return action && { root: chosen.root, entry: chosen.entry, action };
}

export async function pickAction(entry: MarkedEntry): Promise<NoteAction | undefined> {
  const items = actionsFor(entry).map((action) => {
    const { icon, label } = ACTION_LABELS[action];
    return { action, label: `$(${icon}) ${label}`, description: EFFECTS[action] };
  });
  const options = { title: inert(clip(gistOf(entry), 200)), placeHolder: entry.staleReason ?? whenAndWhere(entry) };
  return (await vscode.window.showQuickPick(items, options))?.action;
}
