import { fenced } from "../../platform/markdown";

const PROSE = ["markdown", "plaintext"];

/** The note for a selection: the user's comment, then prose as it is or code in a block. */
export function selectionNote(comment: string, selected: string, languageId: string): string {
  const text = selected.replace(/\r\n/g, "\n").replace(/^\n+/, "").trimEnd();
  return [comment.trim(), PROSE.includes(languageId) ? text : fenced(text, languageId)].filter(Boolean).join("\n\n");
}
