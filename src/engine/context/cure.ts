import type { Entry } from "../../api/entry";
import { parseRawRecord } from "../analysis/raw-record";
import { isSameError } from "../fixes/error-signature";
import { findFixes } from "../fixes/find-fixes";
import { linesOverlap } from "../records/citations";
import type { RecordedEvent } from "../records/event-kinds";
import { fileLinesOf } from "../store/file-lines";
import type { Layout } from "../store/layout";
import type { EntrySource } from "./entry-source";

/** The changes and the proof of the fix that a failure's own record proves. Reading the whole history would cost too much here. */
export function cureAfter(failure: Entry, source: EntrySource, layout: Layout): Entry[] {
  if (failure.verdict !== "failed") return [];
  const { path } = failure;
  const later = source.entriesOf(path).filter(({ position }) => position > failure.position);
  if (!later.some(({ verdict }) => verdict === "passed")) return [];
  const { events } = parseRawRecord({ path, lines: fileLinesOf(layout, path), mtime: 0, forgotten: [] });
  const run = events.find((event) => linesOverlap(event.source, failure));
  if (run?.type !== "exec") return [];
  // A fix cites one run, and the same error may have been met several times on the way.
  const fix = findFixes(events).fixes.find(
    ({ failure: cited, proof }) =>
      cited === run ||
      (cited.command === run.command &&
        cited.source.startLine < failure.startLine &&
        proof.source.startLine > failure.startLine &&
        isSameError(cited.output, run.output)),
  );
  const parts: RecordedEvent[] = fix ? [...fix.files.flatMap(({ edits }) => edits), ...fix.steps, fix.proof] : [];
  return later.filter((entry) => parts.some((part) => linesOverlap(part.source, entry)));
}
