import * as vscode from "vscode";
import type { Side } from "../../api/curation";
import type { Entry } from "../../api/entry";
import { clip } from "../../platform/strings";
import { assertSaved, openNote } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import { flatten, openingOf } from "../text/entry-text";
import { inert } from "../text/plain-text";
import { readable } from "../text/statement-text";
import { busy, offer } from "../feedback/report-failure";

const SLACK_CHARACTERS = 8;

export async function settleContradiction(root: MemoryRoot, entry: Entry, onDecided: () => void): Promise<void> {
  assertSaved(root, entry);
  const sides = await root.memory.call("sides", entry.id);
  const choices = sides.map(({ text, source }, at) => ({
    label: `$(check) ${inert(clip(readable(text), 200))}`,
    description: at === 0 ? "older" : "newer",
    detail: inert(`${source.path}:${source.startLine}`),
    keep: at as 0 | 1 | undefined,
  }));
  const both = { label: "$(close) They do not contradict", description: "", detail: "Both stay as they are", keep: undefined };
  const chosen = await vscode.window.showQuickPick([...choices, both], {
    title: "Settle the Contradiction",
    placeHolder: "Which is true? The other is marked as superseded, and left out of contexts.",
  });
  if (!chosen) return;
  const loser = chosen.keep === undefined ? undefined : sides[1 - chosen.keep];
  if (loser && !(await maySupersede(root, loser))) return;
  if (loser) onDecided();
  const { id } = await busy(root.change("settle", { id: entry.id, keep: chosen.keep }));
  if (!loser?.entry) return;
  offer(`Superseded “${openingOf(loser.entry)}”`, "Undo", async () => {
    await busy(root.change("forget", { id, undo: true }));
  });
}

/** A note's entry is superseded whole, so one that says more than the statement is better edited. */
async function maySupersede(root: MemoryRoot, { text, entry }: Side): Promise<boolean> {
  if (!entry || entry.layer === "raw" || flatten(entry.text).length <= text.length + SLACK_CHARACTERS) return true;
  const detail = `All of this would be left out of contexts:\n\n${clip(entry.text, 600)}`;
  const answer = await vscode.window.showWarningMessage(
    "That entry says more than this.",
    { modal: true, detail },
    "Edit It",
    "Supersede All",
  );
  if (answer === "Edit It") await openNote(root.uriOf(entry.path), entry.startLine);
  return answer === "Supersede All";
}
