import * as vscode from "vscode";
import type { CodePlace } from "../../api/anchors";
import { SECRET_MASKED } from "../../api/labels";
import type { Remembered } from "../../api/memory";
import { oneLine } from "../../platform/strings";
import { symbolsOf } from "../code/document-symbols";
import { selectedLines } from "../code/selected-code";
import { symbolAt } from "../code/symbols";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { canStart } from "../roots/root-state";
import { inert } from "../text/plain-text";
import { pickRoot, requireRoots } from "../roots/pick-root";
import { offerToOpen } from "../feedback/report-failure";
import { selectionNote } from "./selection-note";

/** Saves the selection with an optional comment, or else what the user types. */
export async function remember(roots: MemoryRoots): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection) ?? "";
  const source = selected.trim() === "" ? undefined : editor?.document;
  const all = await requireRoots(roots);
  const home = source && roots.containing(source.uri);
  const root = home ?? (await pickRoot(all, "Remember in which folder?"));
  if (!root) return;

  const place = editor && home && source?.uri.scheme === "file" ? placeOfSelection(editor, home.pathOf(source.uri)) : undefined;
  const subject = source ? `Saves “${oneLine(selected, 60)}”` : "Saves a note";
  const typed = await vscode.window.showInputBox({
    title: source ? "Remember the Selection" : "Remember",
    placeHolder: source ? "Why does it matter? (optional)" : "A decision, a fix, a convention…",
    prompt: inert(`${subject} in ${root.name}${canStart(root) ? `, and starts its memory in ${root.memoryFolder}/` : ""}.`),
    ignoreFocusOut: true,
    validateInput: (text) => (source || text.trim() ? undefined : "Type something to remember."),
  });
  if (typed === undefined) return;

  const note = await root.change("remember", {
    text: source ? selectionNote(typed, selected, source.languageId) : typed,
    // The old side of a diff has no lines in the file as it is.
    files: source && home ? [home.pathOf(source.uri)] : [],
    anchor: await place,
  });
  tellRemembered(`in ${note.path}`, note, root);
}

export function tellRemembered(where: string, { path, redacted }: Remembered, root: MemoryRoot): void {
  offerToOpen(`Remembered ${where}.${redacted ? ` ${SECRET_MASKED}` : ""}`, root.uriOf(path));
}

const WAIT_MS = 8000;

/** Takes the lines and the text at once, since they can change while a language server answers. */
async function placeOfSelection(editor: vscode.TextEditor, file: string): Promise<CodePlace> {
  const [lines, text] = [selectedLines(editor), editor.document.getText()];
  const likelySymbol = symbolAt((await symbolsOf(editor.document, WAIT_MS)) ?? [], lines)?.name;
  return { file, likelySymbol, ...lines, text };
}
