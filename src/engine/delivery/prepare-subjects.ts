import type { Source } from "../../api/archive";
import { commitPath } from "../../api/commits";
import type { PreparedNote } from "../../api/delivery";
import type { Entry } from "../../api/entry";
import { groupBy } from "../../platform/grouping";
import { contentHash } from "../../platform/hashes";
import { pacer } from "../../platform/pace";
import { isToolLog } from "../../workspace/memory-folder";
import { moreIn } from "../context/note-line";
import type { HistoryServices } from "../digest/history";
import { overlapsAny } from "../records/citations";
import type { Withdrawn } from "../status/withdrawn";
import { cameThroughGit } from "../store/came-through-git";
import type { NoteFile } from "../store/scan";
import type { Explained, Explanation } from "./explained";
import { recipeOf } from "./prepared";
import { subjectWordsIn } from "./subject-words";
import { Subjects, type SubjectSource, type CandidateGroup } from "./subjects";

export interface WordedNote {
  entry: Entry;
  note: PreparedNote;
}

interface Material {
  stamp: string;
  notes: WordedNote[];
  explained: Explained;
  withdrawn: Withdrawn;
  records: Map<string, NoteFile>;
}

/** A hook may be waiting, so a backlog is left to the archivist. */
const RECORDS_IN_HASTE = 30;

/** Indexes the notes, the commits that explain, and what the person said. Only a record that is new or changed is read. */
export async function subjectsOf(
  { stamp, notes, explained, withdrawn, records }: Material,
  services: HistoryServices,
  allRecords: boolean,
): Promise<Subjects> {
  const { layout, settings } = services;
  const keyOf = (content: unknown): string => contentHash(JSON.stringify(content));
  // Key findings are made from lessons and agents' reports, and may lag behind a lesson that was deleted.
  const candidates = notes.filter(({ note }) => note.section !== "findings").map(noteCandidate);
  const groups = [
    { key: `notes ${keyOf(candidates)}`, make: () => candidates },
    {
      key: `commits ${keyOf(explained.commits.map(({ id, disputed }) => [id, disputed]))}`,
      make: () => explained.commits.map(commitCandidate),
    },
    ...recordGroups(records, withdrawn, services),
  ];
  return Subjects.of(
    { stamp, history: explained.stamp, isPartial: explained.isPartial },
    groups,
    Subjects.madeBy(recipeOf(layout, settings), layout),
    allRecords ? Infinity : RECORDS_IN_HASTE,
  );
}

function noteCandidate({ entry, note: { id, text, section, session, packages } }: WordedNote): SubjectSource {
  const { path, layer, timestamp: time, startLine: line } = entry;
  const words = subjectWordsIn(text.replace(moreIn(entry), ""));
  return { kind: "note", path, layer, time, session, section, packages, passages: [{ id, text, line, tells: true }], words };
}

function commitCandidate({ id, time, text, files, disputed }: Explanation): SubjectSource {
  const words = subjectWordsIn([text, ...files].join("\n"));
  return { kind: "commit", path: commitPath(id), time, disputed, passages: [{ id, text, line: 1, tells: true }], words };
}

/** Newest first. */
function recordGroups(records: Map<string, NoteFile>, { events, sources }: Withdrawn, services: HistoryServices): CandidateGroup[] {
  // Stricter than `bringsBack`: a prompt is given what the person said as knowledge, and not as what happened.
  const [withdrawn, pace] = [groupBy([...events, ...sources], ({ path }) => path), pacer()];
  const isAnyones = cameThroughGit(services.layout);
  const files = [...records.values()].filter(({ path }) => !isToolLog(path) && !isAnyones(path));
  return files
    .sort((one, other) => other.mtime - one.mtime)
    .map((file) => {
      const lines = withdrawn.get(file.path) ?? [];
      const key = `${file.path} ${file.size} ${file.ctime} ${lines.map(({ startLine, endLine }) => `${startLine}-${endLine}`).join()}`;
      return { key, make: () => pace().then(() => threadsOf(file, lines, services)) };
    });
}

async function threadsOf(file: NoteFile, withdrawn: Source[], { reader }: HistoryServices): Promise<SubjectSource[]> {
  const { threadsIn } = await import("./threads");
  let entries: Entry[];
  try {
    ({ entries } = reader.parse(file, reader.bytes(file)));
  } catch {
    // The index reports what cannot be read.
    return [];
  }
  const threads = threadsIn(entries, (entry) => overlapsAny(entry, withdrawn));
  return threads.map((thread) => ({ ...thread, changed: file.ctime }));
}
