import * as vscode from "vscode";
import { count } from "../../engine/core/strings";
import { reportFailure } from "../commands/report-failure";
import type { MemoryRoot } from "../roots/memory-root";
import { NOTE_ACTIONS } from "./note-actions";
import { pickNote } from "./pick-note";

/** The list comes back after each confirm or forget, until it is empty. */
export async function reviewStale(roots: readonly MemoryRoot[]): Promise<void> {
  const started = roots.filter(({ status }) => status?.started);
  let notes = (
    await Promise.all(started.map(async (root) => (await root.memory.call("staleNotes")).map((entry) => ({ root, entry }))))
  ).flat();
  if (notes.length === 0) return void vscode.window.showInformationMessage("No note is stale.");
  while (notes.length > 0) {
    const chosen = await pickNote(count(notes.length, "Stale Note"), notes);
    if (!chosen) return;
    const { action, root, entry } = chosen;
    const done = NOTE_ACTIONS[action](root, entry);
    if (action === "open" || action === "correct") return void (await done);
    // Forgetting goes on for as long as its offer to undo is up.
    if (action === "forget") void reportFailure(done);
    else await done;
    notes = notes.filter((note) => note.entry !== entry);
  }
}
