import { MemoryError } from "../core/errors";
import { forget } from "../notes/forget";
import type { Parts } from "../parts";
import { survey, type SurveyParts } from "./survey";

export async function markFix(
  given: string,
  wrong: boolean,
  parts: SurveyParts & Pick<Parts, "now">,
): Promise<{ id: string; wrong: boolean }> {
  const { catalog, ledger } = parts;
  const id = given.trim().toLowerCase();
  const filed = (await survey(parts)).book.fixes.find(({ fix }) => fix.id === id);
  if (!filed) throw new MemoryError("not_found", `No fix has the id "${given.slice(0, 60)}". \`memory fix\` shows each one's.`);
  const isMarked = ledger.decisions().some((decision) => decision.action === "retract" && decision.id === id);
  if (wrong && !isMarked) ledger.record("retract", { id, path: catalog.ownerOf(id) ?? "", text: "" }, [], parts.now());
  if (!wrong && (isMarked || catalog.ownerOf(id))) await forget(id, true, { ...parts, now: parts.now() });
  return { id, wrong };
}
