import type { Marks } from "../../api/entry";
import { markNames, withReason } from "../../api/labels";
import type { Hit } from "../../api/search";
import { missAcross } from "../../api/search-text";
import { canStart } from "../roots/root-state";
import { folderRemarks, missText } from "../search/search-remarks";
import { resultsOf, type RootResult } from "../search/search-roots";
import { NO_MEMORY } from "../status/remedies";
import { escapeMarkdown } from "../text/plain-text";
import { asText, remedyButton, type ReplyPart } from "./reply-parts";

/** A retrieved note as a quotation, at the length that its rank earns. */
export function excerptOf(hit: Hit): string {
  if (hit.detail === "reference") return "";
  return asText(hit.detail === "full" ? hit.text : hit.snippet);
}

/** What a reader must know before relying on an entry, as Markdown to follow its name. */
export function marksSuffix(entry: Marks): string {
  const marks = markNames(entry).map((name) => withReason(name, entry));
  return marks.length > 0 ? ` ${escapeMarkdown(`(${marks.join(", ")})`)}` : "";
}

export function nothingFound(answers: RootResult[]): string {
  const results = resultsOf(answers);
  if (results.length === 0) return "Memory could not be searched.";
  if (missAcross(results) === "empty" && answers.every(({ root }) => canStart(root))) return NO_MEMORY.text;
  return missText(answers, escapeMarkdown);
}

/** A chat offers to start a memory only where it has nothing to show. */
export function caveats(answers: RootResult[]): ReplyPart[] {
  return answers.flatMap((answer) =>
    folderRemarks(answer).flatMap(({ lead, text, folder, remedy }): ReplyPart[] => {
      if (lead) return [asRemarks([`${lead} in ${answer.root.name}: ${text}`])];
      return remedy && remedy !== "start" ? [asRemarks([text]), remedyButton(remedy, folder)] : [];
    }),
  );
}

export function asRemarks(sentences: string[]): string {
  return sentences.map((sentence) => `\n\n*${escapeMarkdown(sentence)}*`).join("");
}
