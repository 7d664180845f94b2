import * as vscode from "vscode";
import type { ChatAccess } from "../chat/chat-access";

export async function setChatKey(chat: ChatAccess): Promise<void> {
  const key = await vscode.window.showInputBox({
    title: "Set Chat Model Key",
    prompt: "The key for memory.llm.baseUrl. It is kept in the editor's secret storage. Leave it empty to remove the key.",
    password: true,
    ignoreFocusOut: true,
  });
  if (key === undefined) return;
  await chat.setApiKey(key.trim());
  vscode.window.setStatusBarMessage(`Memory: the key has been ${key.trim() ? "saved" : "removed"}`, 5000);
}
