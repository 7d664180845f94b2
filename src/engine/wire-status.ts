import { Anchors } from "./anchors/anchors";
import type { AnchorServices } from "./anchors/inspection";
import { learntWordings } from "./lessons/lesson-store";
import { EntryStatus } from "./status/entry-status";
import type { RecordEntries } from "./status/said-back";
import type { Ledger } from "./store/ledger";

type StatusSources = Omit<AnchorServices, "isCurrent"> & { ledger: Ledger; recordEntries: RecordEntries };

/** Each needs the other: only a current note is tied to code, and a note whose code is gone is stale. */
export function wireStatus(sources: StatusSources): { anchors: Anchors; entryStatus: EntryStatus } {
  const { layout, settings, catalog, redact, now, ledger, recordEntries } = sources;
  const anchors = new Anchors({ layout, settings, catalog, redact, now, isCurrent: (entry) => entryStatus.isCurrent(entry) });
  const entryStatus: EntryStatus = new EntryStatus({
    layout,
    catalog,
    ledger,
    anchors,
    recordEntries,
    learntWordings: () => learntWordings(layout),
  });
  return { anchors, entryStatus };
}
