import * as vscode from "vscode";
import { causeOf } from "../../platform/errors";
import { count } from "../../platform/strings";
import type { Recorders } from "../capture/recorders";
import type { ChatAccess } from "../chat/chat-access";
import type { MemoryRoot } from "../roots/memory-root";
import { inert } from "../text/plain-text";
import { pickStarted } from "../roots/pick-root";
import { offer } from "../feedback/report-failure";

export async function digestNow(roots: readonly MemoryRoot[], recorders: Recorders, chat: ChatAccess): Promise<void> {
  const root = await pickStarted(roots, "digest", "Digest which folder?");
  if (!root) return;
  // Without the model, the rules still make digests.
  const refusal = root.settings["llm.provider"] === "vscode" ? await chat.requestConsent().catch(causeOf) : undefined;
  const { records, written, fixes, warnings } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Memory: digesting" },
    async () => {
      await recorders.of(root)?.flush();
      return root.memory.call("digest");
    },
  );
  await root.refresh();
  const outcome = `${written.length > 0 ? `Updated ${count(written.length, "file")} from` : "The digests are up to date with"} ${count(records, "record")}`;
  const sentences = [
    records === 0
      ? `${root.name} has no records to digest yet.`
      : `${outcome}${fixes > 0 ? `, with ${count(fixes, "proven fix", "proven fixes")}` : ""}.`,
    refusal ? `The chat model was not used: ${refusal}` : root.status?.chat?.problem,
    warnings.length > 0 && `The Memory view lists ${count(warnings.length, "warning")}.`,
  ];
  const message = sentences.filter(Boolean).join(" ");
  if (records > 0) offer(message, "Show", () => vscode.commands.executeCommand("memory.notes.focus"));
  else void vscode.window.showInformationMessage(inert(message));
}

/** Progress and the way to stop it are in the status item. */
export async function rebuildIndex(roots: readonly MemoryRoot[]): Promise<void> {
  const root = await pickStarted(roots, "index", "Rebuild the index of which folder?");
  if (!root) return;
  const { entries, files, reason, warnings } = await root.change("index", { rebuild: true });
  const sentences = [
    `Rebuilt the index of ${root.name}: ${count(entries, "entry", "entries")} in ${count(files, "file")}.`,
    reason,
    warnings.length > 0 && `The Memory view lists ${count(warnings.length, "warning")}.`,
  ];
  void vscode.window.showInformationMessage(inert(sentences.filter(Boolean).join(" ")));
}
