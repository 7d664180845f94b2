import { EVENT_TIME, type MarkedEntry } from "../../api/entry";
import { LESSON_KINDS } from "../../api/lessons";
import type { Hit } from "../../api/memory";
import { mostTelling } from "../../api/merge-hits";
import { clip } from "../../platform/strings";
import { canStart, type RootState } from "../roots/root-state";
import type { MergedResults, RootResult } from "../search/search-roots";
import { flatten, nameOf, oneLineOf } from "../text/entry-text";
import type { Card, Remark } from "./messages";

const SNIPPET_LENGTH = 240;

export function entryCard(root: RootState, entry: MarkedEntry, detail: Card["detail"]): Card {
  const snippet = clip(flatten(entry.preview ?? oneLineOf(entry) ?? entry.text), SNIPPET_LENGTH);
  return { folder: root.path, entry, name: cardName(entry), line: entry.startLine, detail, snippet, words: [] };
}

/** Raw records are long and seldom the answer, so at any rank they wait to be unfolded. */
export function hitCard(root: RootState, hit: Hit): Card {
  const { snippet, highlights, matchLine, matchedBy, matchedWords, weak, supersedes } = hit;
  const detail = hit.layer === "raw" ? "reference" : hit.detail;
  const words = [...new Set([...matchedWords, ...highlights.map((span) => snippet.slice(...span))])];
  return {
    ...entryCard(root, hit, detail),
    snippet: flatten(snippet),
    words,
    line: matchLine,
    match: { matchedBy, matchedWords, weak, supersedes },
  };
}

export function searchRemarks({ answers, found }: MergedResults<RootState>): Remark[] {
  const remarks = answers.flatMap(remarksOn);
  const results = answers.flatMap(({ result }) => result ?? []);
  if (results.length === 0 || found.some(({ hit }) => !hit.weak)) return remarks;
  // With several folders the remark is about none of them, and the command in the palette asks which.
  const offer = answers.length === 1 && { folder: answers[0].root.path, remedy: "folder" as const };
  return [{ severity: "info", text: mostTelling(results).advice || "Nothing found.", ...offer }, ...remarks];
}

export function startRemark(root: RootState): Remark {
  return { severity: "info", text: "This folder has no memory yet.", folder: root.path, remedy: "start" };
}

function cardName({ title, path, layer, name, noteKind, personal }: MarkedEntry): string {
  if (personal) return "Personal note";
  // A record's heading ends in its time, which the row shows anyway.
  if (layer === "raw") return nameOf({ path, title: title.replace(EVENT_TIME, "") });
  // An untitled note's name is its opening words, which the card shows right below.
  if (name) return Object.entries(LESSON_KINDS).find(([kind]) => kind === noteKind)?.[1].title ?? "Saved note";
  return nameOf({ title, path });
}

function remarksOn({ root, result, failure }: RootResult<RootState>): Remark[] {
  const folder = root.path;
  if (!result) return [{ severity: "error", text: `Could not search: ${failure}`, folder }];
  if (canStart(root)) return [startRemark(root)];
  const remarks: Remark[] = [];
  if (result.suggestedModel)
    remarks.push({
      severity: "info",
      text: "The model in use does not know this language. Switching is a large download.",
      folder,
      remedy: "multilingual",
    });
  if (result.reason) remarks.push({ severity: "warning", text: result.reason, folder, remedy: "status" });
  return remarks;
}
