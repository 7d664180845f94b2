import { MemoryError } from "../../platform/errors";
import { deriveHistory, type HistoryServices } from "../digest/history";
import { idAmong } from "../store/entry-id";
import { forget, type DecisionServices } from "./decisions";

export async function markFix(
  given: string,
  wrong: boolean,
  services: HistoryServices & DecisionServices,
): Promise<{ id: string; wrong: boolean }> {
  const { catalog, ledger } = services;
  const { fixes } = (await deriveHistory(services)).fixStore;
  const id = idAmong(
    given,
    fixes.map((known) => known.id),
  );
  if (!id) throw new MemoryError("not_found", `No fix has the id "${given.slice(0, 60)}". \`memory fix\` shows each one's.`);
  const isMarked = services.entryStatus.current().retractedIds.has(id);
  if (wrong && !isMarked) ledger.record("retract", { id, path: catalog.ownerOf(id) ?? "", text: "" }, { others: [] }, services.now());
  if (!wrong && (isMarked || catalog.ownerOf(id))) await forget(id, true, services);
  return { id, wrong };
}
