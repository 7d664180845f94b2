import type { AnchoredNote } from "../../api/anchors";
import type { Source } from "../../api/archive";
import { proseStatementOf } from "../../api/citations";
import type { Entry } from "../../api/entry";
import { cautionsOn } from "../../api/labels";
import type { LineRange, WhyNote } from "../../api/why";
import { distinct } from "../../platform/grouping";
import { oneLine } from "../../platform/strings";
import type { HistoryServices } from "../digest/history";
import { firstParagraphOf } from "../records/citations";
import { SharedNotes } from "../status/shared-notes";

const MOST_NOTES = 8;
const LONGEST = 400;

/** `near` are the notes on these very lines and the lessons from the work behind them. `general` are on the file, when only a part was asked about. */
export async function whyNotes(
  { notes, covering, lines, edits, said }: { notes: AnchoredNote[]; covering: Entry[]; lines?: LineRange; edits: Source[]; said: Source[] },
  { layout, catalog, entryStatus }: Pick<HistoryServices, "layout" | "catalog" | "entryStatus">,
): Promise<{ near: WhyNote[]; general: WhyNote[]; more: boolean }> {
  const isLesson = ({ path }: Entry): boolean => catalog.records.get(path)?.lesson !== undefined;
  const shared = new SharedNotes(layout);
  // One message may ask for an edit and state a rule on something else, so its lesson must be about the file too.
  const isBehind = (entry: Entry): boolean =>
    shared.cites(entry, edits) || (notes.some((note) => note.entry.id === entry.id) && shared.cites(entry, said));
  const learnt = (edits.length + said.length > 0 ? catalog.lessons() : []).filter(
    (entry) => entryStatus.isCurrent(entry) && isBehind(entry),
  );
  const onLines = notes.filter(
    (note) => note.lines && (!lines || (note.lines.startLine <= lines.endLine && note.lines.endLine >= lines.startLine)),
  );
  // A note whose symbol is gone was never about the other lines.
  const onFile = notes.filter((note) => !note.lines && !(lines && note.symbol)).map(({ entry }) => entry);
  const near = [...onLines.map(({ entry }) => entry), ...learnt];
  const all = distinct([...near, ...onFile.filter(isLesson), ...onFile, ...covering], ({ id }) => id);
  const items = (await entryStatus.marked(all.slice(0, MOST_NOTES))).map((entry): WhyNote => {
    const { id, path, startLine, title, text } = entry;
    const words = isLesson(entry) ? firstParagraphOf(text) : entry.provenFix ? title : proseStatementOf(entry);
    const time = entry.undated ? undefined : entry.timestamp;
    return {
      kind: isLesson(entry) ? "lesson" : "note",
      id,
      time,
      text: oneLine(words || title, LONGEST),
      path,
      startLine,
      cautions: cautionsOn(entry),
    };
  });
  const isNear = ({ id }: WhyNote): boolean => !lines || near.some((entry) => entry.id === id);
  return { near: items.filter(isNear), general: items.filter((item) => !isNear(item)), more: all.length > MOST_NOTES };
}
