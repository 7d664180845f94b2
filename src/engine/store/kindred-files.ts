import { shortHash } from "../../platform/hashes";
import { textPartOf } from "./entry-id";
import type { NoteFacts } from "./parse-note";

type NoteRecord = NoteFacts & { path: string; ids: string[] };

const MOST_MARKS = 8;
/** The mark of a file that has nothing but the one entry. */
export const NO_TITLE = "#";

/** What tells a file again after a rename, whatever becomes of one entry: the hashes of some others, or else of its title. */
export function fileFingerprintOf({ ids, title }: NoteRecord, id: string): string[] {
  const others = ids.filter((each) => each !== id).slice(0, MOST_MARKS);
  return others.length > 0 ? others.map(textPartOf) : [titleMark(title)];
}

/** The files with at least half of these marks. A note that we wrote is known by its id instead. */
export function kindredFiles(marks: string[], records: Iterable<NoteRecord>): string[] {
  const wanted = new Set(marks);
  const isKindred = ({ ids, title }: NoteRecord): boolean =>
    String(marks[0]).startsWith("#")
      ? ids.length === 1 && marks[0] === titleMark(title)
      : ids.filter((id) => wanted.has(textPartOf(id))).length >= Math.max(1, marks.length / 2);
  return [...records].flatMap((record) => (!record.lastingId && isKindred(record) ? record.path : []));
}

function titleMark(title: string): string {
  return title ? `#${shortHash(title, 6)}` : NO_TITLE;
}
