import type { Placed } from "../core/curation-api";
import { PIN_MARK } from "../core/entry";
import type { Parts } from "../parts";
import { setField } from "./edit-note";
import { editFirstLine } from "./edit-statement";

/**
 * A note that we wrote says so in its front matter. A statement in a digest or insight gets a mark, which also makes it the
 * person's own, so that the archivist keeps it. Anyone else's text is left alone, and the ledger remembers.
 */
export async function pin({ id, pinned }: { id: string; pinned: boolean }, parts: Parts): Promise<Placed> {
  const { catalog, standing, ledger, layout } = parts;
  const { entry } = catalog.require(id);
  const here = { id: entry.id, path: entry.path };
  const { pins, pinDecisions } = standing.current();
  if (pins.has(entry.id) === pinned) return here;

  const decision = pinDecisions.get(entry.id);
  const file = layout.fileOf(entry.path);
  layout.assertContains(file);
  if (decision) ledger.restore(decision, parts.now());
  else if (entry.sourceType === "summary" && /^[-*+] /.test(entry.text))
    return editFirstLine(entry, (line) => (pinned ? `${line.trimEnd()} ${PIN_MARK}` : line.replace(PIN_MARK, "").trimEnd()), parts);
  else if (!(catalog.records.get(entry.path)?.lastingId && (await setField(file, "pinned", pinned ? "true" : undefined))) && pinned)
    ledger.record("pin", entry, catalog.siblingsOf(entry), parts.now());
  return here;
}
