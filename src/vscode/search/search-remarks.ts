import { MODE_NAMES } from "../../api/labels";
import { degradedBy, describeMiss, mayBeElsewhere, missAcross, UNKNOWN_LANGUAGE } from "../../api/search-text";
import { causeOf } from "../../platform/errors";
import { canStart } from "../roots/root-state";
import { NO_MEMORY, type Remark } from "../status/remedies";
import { resultsOf, type RootResult } from "./search-roots";

export function missText(answers: RootResult[], escape = (name: string): string => name): string {
  return describeMiss(
    answers.flatMap(({ root, result }) => (result ? { ...result, prefix: answers.length > 1 ? `${escape(root.name)}:` : "" } : [])),
  );
}

/** Why no folder has a good hit, if none has. With several folders it is about none of them. */
export function missRemark(answers: RootResult[]): Remark | undefined {
  const results = resultsOf(answers);
  if (!missAcross(results)) return undefined;
  return {
    severity: "info",
    text: (results.length === 1 && results[0].advice) || missText(answers),
    folder: answers.length === 1 ? answers[0].root.path : undefined,
    remedy: mayBeElsewhere(results) ? "folder" : undefined,
  };
}

/** Where one folder's search was less than whole, so that a thin answer is not taken for a thin memory. */
export function folderRemarks({ root, result, error }: RootResult): Remark[] {
  const folder = root.path;
  if (!result) return [{ severity: "error", lead: "Could not search", text: causeOf(error), folder }];
  if (canStart(root)) return [{ ...NO_MEMORY, text: `${NO_MEMORY.text} Starting one also turns on search by meaning.`, folder }];
  const remarks: Remark[] = [];
  if (result.suggestedModel)
    remarks.push({ severity: "info", text: `${UNKNOWN_LANGUAGE} Switching is a large download.`, folder, remedy: "multilingual" });
  const reason = degradedBy(result);
  if (reason) remarks.push({ severity: "warning", lead: `Searched ${MODE_NAMES[result.mode]}`, text: reason, folder, remedy: "status" });
  return remarks;
}

export function searchRemarks(answers: RootResult[]): Remark[] {
  return [missRemark(answers) ?? [], ...answers.map(folderRemarks)].flat();
}
