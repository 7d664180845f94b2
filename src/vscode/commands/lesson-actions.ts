import * as vscode from "vscode";
import type { LessonAction } from "../../api/learning-text";
import type { Lesson } from "../../api/lessons";
import { assertSaved } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import { ENTRY_ACTIONS, forgetEntry } from "../code/entry-actions";
import { erasePersonal } from "./personal";
import { acknowledge, busy } from "../feedback/report-failure";

/** What the sidebar and the panel can do with a lesson. */
export const LESSON_ACTIONS = {
  keep: keepLesson,
  edit: askAndEdit,
  pin: ENTRY_ACTIONS.pin,
  unpin: ENTRY_ACTIONS.unpin,
  share: ENTRY_ACTIONS.share,
  sharePersonal: ENTRY_ACTIONS.sharePersonal,
  erase: erasePersonal,
  discard: (root, lesson) => forgetEntry(root, { ...lesson, title: "" }, "Discarded"),
} satisfies Record<LessonAction, (root: MemoryRoot, lesson: Lesson) => Promise<void>>;

async function keepLesson(root: MemoryRoot, lesson: Lesson): Promise<void> {
  assertSaved(root, lesson);
  await busy(root.change("keepLesson", lesson.id));
  const effect = lesson.personal ? "your agents are given it in every project" : "no model will reword or retire it";
  const outcome = lesson.state === "live" ? "Kept" : "Brought back";
  acknowledge(`$(check) ${outcome}: ${effect}`);
}

async function askAndEdit(root: MemoryRoot, lesson: Lesson): Promise<void> {
  // The box holds one line.
  if (lesson.text.includes("\n")) return void (await vscode.window.showTextDocument(root.uriOf(lesson.path)));
  const text = await vscode.window.showInputBox({
    title: "Edit Lesson",
    value: lesson.text,
    prompt: lesson.personal ? "It changes for all your projects." : "One sentence. No model will reword or retire it afterwards.",
    ignoreFocusOut: true,
    validateInput: (typed) => (typed.trim() ? undefined : "Type the lesson, or discard it instead."),
  });
  if (text !== undefined && text.trim() !== lesson.text) await saveEditedLesson(root, lesson, text);
}

export async function saveEditedLesson(root: MemoryRoot, lesson: Lesson, text: string): Promise<void> {
  assertSaved(root, lesson);
  await busy(root.change("editLesson", { id: lesson.id, text }));
}
