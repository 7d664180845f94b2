import type { MarkedEntry } from "../../api/entry";
import { marksOn, MODE_NAMES } from "../../api/labels";
import type { Hit } from "../../api/memory";
import { mostTelling } from "../../api/merge-hits";
import { count } from "../../platform/strings";
import { canStart, type RootState } from "../roots/root-state";
import type { RootResult } from "../search/search-roots";
import { escapeMarkdown } from "../text/plain-text";
import { asText } from "./reply-parts";

/** A retrieved note as a quotation, at the length that its rank earns. */
export function excerptOf(hit: Hit): string {
  if (hit.detail === "reference") return "";
  return asText(hit.detail === "full" ? hit.text : hit.snippet);
}

/** What a reader must know before relying on an entry, as Markdown to follow its name. */
export function marksOf(entry: MarkedEntry): string {
  const reason = entry.staleReason?.replace(/\.$/, "");
  const marks = marksOn(entry).map(({ name }) => (name === "stale" && reason ? `stale: ${reason}` : name));
  return marks.length > 0 ? ` ${escapeMarkdown(`(${marks.join(", ")})`)}` : "";
}

export function nothingFound(answers: RootResult<RootState>[]): string {
  const results = answers.flatMap(({ result }) => result ?? []);
  if (results.length === 0) return "Memory could not be searched.";
  const [{ miss = "weak" }, searched] = [mostTelling(results), results.reduce((sum, result) => sum + result.searched, 0)];
  if (answers.length === 1 && answers[0].result?.overview) return answers[0].result.overview;
  if (miss === "filtered") return "No entry passes those filters.";
  if (miss === "isolated") return "Memory holds only what other sessions recorded, which `memory.isolateBySession` hides.";
  if (miss === "weak") return `Memory holds nothing that clearly answers this. I searched ${count(searched, "entry", "entries")}.`;
  return answers.every(({ root }) => canStart(root)) ? "This workspace has no memory yet." : "Memory holds no notes yet.";
}

/** Says where the search was less than whole, so that a thin answer is not taken for a thin memory. */
export function caveats(answers: RootResult<RootState>[]): string {
  return asRemarks(
    answers.flatMap(({ root, result, failure }) => {
      if (!result) return `Could not search ${root.name}: ${failure}`;
      return result.reason && result.searched > 0 ? `Searched ${root.name} ${MODE_NAMES[result.mode]}. ${result.reason}` : [];
    }),
  );
}

export function asRemarks(sentences: string[]): string {
  return sentences.map((sentence) => `\n\n*${escapeMarkdown(sentence)}*`).join("");
}
