import type * as vscode from "vscode";
import type { CodePlace } from "../../engine/core/anchor-api";
import { symbolsOf } from "./document-symbols";
import { symbolAt } from "./symbols";

const PATIENCE_MS = 8000;

/** Takes the lines and the text at once, since they can change while a language server answers. */
export async function placeOfSelection({ document, selection }: vscode.TextEditor, file: string): Promise<CodePlace> {
  const [selected, text] = [document.getText(selection), document.getText()];
  const breaks = (part: string): number => part.split("\n").length - 1;
  const startLine = selection.start.line + 1 + breaks(selected.slice(0, selected.search(/\S/)));
  const lines = { startLine, endLine: startLine + breaks(selected.trim()) };
  const symbol = symbolAt((await symbolsOf(document, PATIENCE_MS)) ?? [], lines)?.name;
  const isInText = text.split(/[^\p{L}\p{M}\p{N}_$]+/u).includes(symbol?.split(/[.:#]/).at(-1) ?? " ");
  return { file, symbol: isInText ? symbol : undefined, ...lines, text };
}
