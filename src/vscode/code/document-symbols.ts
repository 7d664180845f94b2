import * as vscode from "vscode";
import { within } from "../../platform/waiting";
import type { CodeSymbol } from "./symbols";

const { Function: Func, Method, Constructor, Variable, Constant } = vscode.SymbolKind;

/** None when the language has no provider. Nothing when it is too slow to answer, as while it starts. */
export function symbolsOf(document: vscode.TextDocument, patienceMs: number): Promise<CodeSymbol[] | undefined> {
  const asked = vscode.commands
    .executeCommand<vscode.DocumentSymbol[] | undefined>("vscode.executeDocumentSymbolProvider", document.uri)
    .then(
      (symbols) => (symbols ?? []).map(plain),
      () => [],
    );
  return within(patienceMs, asked);
}

function plain({ name, kind, range, children = [] }: vscode.DocumentSymbol): CodeSymbol {
  return {
    name,
    isCallable: [Func, Method, Constructor].includes(kind),
    isVariable: [Variable, Constant].includes(kind),
    startLine: range.start.line + 1,
    endLine: range.end.line + 1,
    children: children.map(plain),
  };
}
