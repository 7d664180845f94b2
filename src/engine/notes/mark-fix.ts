import { MemoryError } from "../../platform/errors";
import { readHistory, type HistoryServices } from "../digest/history";
import type { Ledger } from "../store/ledger";
import { forget } from "./decisions";

export async function markFix(
  given: string,
  wrong: boolean,
  services: HistoryServices & { ledger: Ledger; now: () => Date },
): Promise<{ id: string; wrong: boolean }> {
  const { catalog, ledger } = services;
  const id = given.trim().toLowerCase();
  const stored = (await readHistory(services)).fixStore.fixes.find((known) => known.id === id);
  if (!stored) throw new MemoryError("not_found", `No fix has the id "${given.slice(0, 60)}". \`memory fix\` shows each one's.`);
  const isMarked = services.entryStatus.retractedIds().includes(id);
  if (wrong && !isMarked) ledger.record("retract", { id, path: catalog.ownerOf(id) ?? "", text: "" }, { others: [] }, services.now());
  if (!wrong && (isMarked || catalog.ownerOf(id))) await forget(id, true, { ...services, now: services.now() });
  return { id, wrong };
}
