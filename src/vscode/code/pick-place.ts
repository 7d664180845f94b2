import * as vscode from "vscode";
import type { CodePlace, LostPlace, NewPlace } from "../../api/anchors";
import { linesText } from "../../api/why-text";
import type { MemoryRoot } from "../roots/memory-root";
import { inert } from "../text/plain-text";
import { selectedCode } from "./selected-code";

/** Only a person can say where a note belongs once its code cannot be found. */
export async function pickPlace(root: MemoryRoot, { file, symbol, choices }: LostPlace): Promise<NewPlace | undefined> {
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
