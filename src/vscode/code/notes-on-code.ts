import * as vscode from "vscode";
import type { Entry } from "../../api/entry";
import { count } from "../../platform/strings";
import type { Recorders } from "../capture/recorders";
import { actOnId, ENTRY_ACTIONS } from "./entry-actions";
import { requireRoots } from "../roots/pick-root";
import { reportFailure } from "../feedback/report-failure";
import { cursorAt, openNote } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { inert } from "../text/plain-text";
import { askRoots } from "../tools/tool-memory";
import { DocumentNotes } from "./document-notes";
import { followFiles } from "./follow-files";
import { HOVER_NOTES, hoverText, lensTitle, NOTE_COMMAND, notesAt, type NoteAction, type Spot } from "./note-text";
import { pickAction, pickNote } from "./pick-note";
import { serveWhy } from "./why-picker";

const LENS_COMMAND = "memory.showNotesHere";
const FILES = { scheme: "file" };

export function showNotesOnCode(roots: MemoryRoots, recorders: Recorders): vscode.Disposable {
  const notes = new DocumentNotes(roots);

  const provideCodeLenses = async (document: vscode.TextDocument): Promise<vscode.CodeLens[]> =>
    (await notes.of(document)).map((spot) => {
      const command = {
        command: LENS_COMMAND,
        title: lensTitle(spot),
        tooltip: "Open, correct or forget",
        arguments: [document.uri, spot],
      };
      return new vscode.CodeLens(cursorAt(spot.line), command);
    });

  const provideHover = async (document: vscode.TextDocument, { line }: vscode.Position): Promise<vscode.Hover | undefined> => {
    const folder = roots.containing(document.uri)?.path;
    if (!folder || !vscode.workspace.getConfiguration("editor", document).get("codeLens")) return undefined;
    const here = notesAt(await notes.of(document), line + 1);
    const texts = here.slice(0, HOVER_NOTES).map((note, at) => (at > 0 ? "---\n\n" : "") + hoverText(note, folder));
    if (here.length > HOVER_NOTES) texts.push(`The lens lists ${count(here.length - HOVER_NOTES, "more note")}.`);
    const parts = texts.map((text) =>
      Object.assign(new vscode.MarkdownString(text, true), { isTrusted: { enabledCommands: [NOTE_COMMAND] } }),
    );
    return parts.length > 0 ? new vscode.Hover(parts, document.lineAt(Math.min(line, document.lineCount - 1)).range) : undefined;
  };

  const showSpot = async (uri: vscode.Uri, spot: Spot): Promise<void> => {
    const root = roots.containing(uri);
    if (!root) return;
    const listed = spot.notes.map(({ entry }) => ({ root, entry }));
    const chosen =
      listed.length > 1
        ? await pickNote(count(listed.length, "Note"), listed)
        : { ...listed[0], action: await pickAction(listed[0].entry) };
    if (chosen?.action) await NOTE_ACTIONS[chosen.action](root, chosen.entry);
  };

  const actOnNote = async (action: NoteAction, folder: string, id: string): Promise<void> => {
    if (Object.hasOwn(NOTE_ACTIONS, action)) await actOnId(await roots.required(folder), id, action, NOTE_ACTIONS[action]);
  };

  const { registerCommand } = vscode.commands;
  return vscode.Disposable.from(
    notes,
    followFiles(roots, notes),
    roots.onDidChange(() => notes.refresh()),
    vscode.languages.registerCodeLensProvider(FILES, { onDidChangeCodeLenses: notes.onDidChange, provideCodeLenses }),
    vscode.languages.registerHoverProvider(FILES, { provideHover }),
    registerCommand(LENS_COMMAND, (uri: vscode.Uri, spot: Spot) => reportFailure(showSpot(uri, spot))),
    registerCommand(NOTE_COMMAND, (action: NoteAction, folder: string, id: string) => reportFailure(actOnNote(action, folder, id))),
    registerCommand("memory.reviewStale", () => reportFailure(requireRoots(roots).then(reviewStale))),
    serveWhy(roots, recorders),
  );
}

/** The list comes back after each confirm or forget, until it is empty. */
async function reviewStale(roots: readonly MemoryRoot[]): Promise<void> {
  const started = roots.filter(({ status }) => status?.started);
  const { answers, failures } = await askRoots(started, (root) => root.memory.call("staleNotes"));
  for (const failure of failures) void vscode.window.showWarningMessage(inert(failure));
  let notes = answers.flatMap(({ root, result }) => result.map((entry) => ({ root, entry })));
  if (notes.length === 0) return void vscode.window.showInformationMessage("No note is stale.");
  while (notes.length > 0) {
    const chosen = await pickNote(count(notes.length, "Stale Note"), notes);
    if (!chosen) return;
    const { action, root, entry } = chosen;
    await NOTE_ACTIONS[action](root, entry);
    if (action === "open" || action === "correct") return;
    notes = notes.filter((note) => note.entry !== entry);
  }
}

const NOTE_ACTIONS: Record<NoteAction, (root: MemoryRoot, entry: Entry) => Promise<unknown>> = {
  ...ENTRY_ACTIONS,
  open: (root, { path, startLine }) => openNote(root.uriOf(path), startLine),
};
