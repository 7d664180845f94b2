import * as vscode from "vscode";
import type { HostName } from "../../api/names";
import { MemoryError } from "../../platform/errors";
import { fenced } from "../../platform/markdown";
import { readInput } from "../../tools/parameters";
import type { Folder, Tool } from "../../tools/tool";
import { callTool, TOOLS } from "../../tools/tools";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { NO_FOLDER } from "../roots/root-state";
import { yieldToMcpServer } from "./mcp-entry";
import { asFolders } from "./tool-memory";

export function registerTools(roots: MemoryRoots): vscode.Disposable {
  return vscode.Disposable.from(yieldToMcpServer(), ...TOOLS.map((tool) => vscode.lm.registerTool(tool.name, editorTool(tool, roots))));
}

function editorTool(tool: Tool, roots: MemoryRoots): vscode.LanguageModelTool<unknown> {
  return {
    prepareInvocation: ({ input }) => ({ invocationMessage: tool.title, confirmationMessages: confirmation(tool, input) }),
    async invoke({ input, tokenizationOptions: limits }, token) {
      const budget = limits && { tokens: limits.tokenBudget, count: (text: string) => limits.countTokens(text, token) };
      const folders = async (): Promise<Folder[]> => {
        const all = await foldersOf(roots);
        if (token.isCancellationRequested) throw new vscode.CancellationError();
        return all;
      };
      const { text, isError } = await callTool(tool, input, { client: "copilot" satisfies HostName, folders, budget });
      if (isError) throw new Error(text);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    },
  };
}

/** Shows all that would be written, as text. Input that cannot be read will be refused, so there is nothing to ask. */
function confirmation({ parameters, writes }: Tool, given: unknown): vscode.LanguageModelToolConfirmationMessages | undefined {
  if (!writes) return undefined;
  try {
    const { [writes]: text, ...others } = readInput(parameters, given);
    if (text === undefined) return undefined;
    const facts = Object.entries(others).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${[value].flat().join(", ")}`));
    const message = fenced([text, facts.join("\n")].filter(Boolean).join("\n\n"), "text");
    return {
      title: "Save this in workspace memory?",
      message: new vscode.MarkdownString(`It stays out of git until you share it.\n\n${message}`),
    };
  } catch {
    return undefined;
  }
}

/** Those with a memory come first, and among them the one being worked in, since a note that names no place goes to the first. */
async function foldersOf(roots: MemoryRoots): Promise<Folder[]> {
  const all = await roots.ready();
  if (all.length === 0) throw new MemoryError("disabled", NO_FOLDER);
  const uri = vscode.window.activeTextEditor?.document.uri;
  const weight = (root: MemoryRoot): number => (root.status?.started ? 2 : 0) + (uri && roots.containing(uri) === root ? 1 : 0);
  return asFolders(all.toSorted((one, other) => weight(other) - weight(one)));
}
