import { HANDOVER_ID, type GivenItem, type ShownReceipt } from "../../api/delivery";
import type { Entry } from "../../api/entry";
import { SHOWN, USUAL_LIMITS } from "../../api/limits";
import { oneLine } from "../../platform/strings";
import { plainText } from "../context/plain";
import type { Catalog } from "../index/catalog";
import { claimOf } from "../records/citations";
import type { EntryStatus } from "../status/entry-status";
import type { Layout } from "../store/layout";
import { isSameSession } from "../store/isolation";
import { givenSourceOf, readReceipts } from "./receipts";

/** Receipts name what was given, and the index says what that is. */
export function showReceipts(
  { limit = USUAL_LIMITS.given, session }: { limit?: number; session?: string },
  { layout, catalog, entryStatus }: { layout: Layout; catalog: Catalog; entryStatus: EntryStatus },
): ShownReceipt[] {
  const atSource = (item: GivenItem): Entry | undefined => {
    const place = givenSourceOf(item, layout);
    if (!place || place.check !== item.check) return undefined;
    const id = catalog.entriesOf(place.path).find(({ entry }) => entry.endLine >= place.line)?.entry.id;
    return entryStatus.visibleIn(place.path).find((entry) => entry.id === id);
  };
  const shown = (given: GivenItem): ShownReceipt["items"][number] => {
    const item = { id: given.id, source: given.source };
    const entry = item.source ? atSource(given) : catalog.find(item.id)?.entry;
    if (!entry) return item;
    const words = entry.commit ? `Commit: ${entry.title}` : entry.layer === "raw" ? plainText(entry) : claimOf(entry);
    const label = item.id === HANDOVER_ID ? "Hand-over: " : entry.event === "exec" ? "Fix for: " : "";
    return { ...item, text: oneLine(label + words, SHOWN.given), path: entry.path, line: entry.startLine };
  };
  return readReceipts(layout)
    .filter((receipt) => session === undefined || isSameSession(receipt.session, session))
    .filter(({ items }) => items.length > 0)
    .reverse()
    .slice(0, limit)
    .map((receipt) => ({ ...receipt, items: receipt.items.map(shown) }));
}
