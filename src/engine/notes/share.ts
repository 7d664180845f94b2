import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { statementOf, withoutCitations } from "../../api/citations";
import { assertAllowed, type Placed } from "../../api/curation";
import { noteKindOf } from "../../api/entry";
import { decodeText, splitAfterLineBreaks, splitLines } from "../../platform/decode-text";
import { proseOf } from "../../platform/markdown";
import { INBOX_FOLDER, KNOWLEDGE_FOLDER } from "../../workspace/memory-folder";
import { citationsOf } from "../records/citations";
import { SharedNotes } from "../status/shared-notes";
import { noteEnding, noteFileName } from "../store/entry-id";
import { createNote } from "../store/folders";
import { readFrontMatter } from "../store/front-matter";
import { SESSION_KEYS } from "../store/parse-note";
import { firstField, withoutField } from "../text/fields";
import type { NoteServices } from "./note-services";
import { withoutPrivatePaths } from "./private-paths";
import { composeNote, saveNote, twinsOf } from "./remember";

/** The only way by which captured text reaches git. */
export async function share(id: string, services: NoteServices): Promise<Placed> {
  const { catalog, entryStatus, layout, indexSync } = services;
  const { entry } = catalog.require(id);
  assertAllowed("share", (await entryStatus.marked([entry]))[0]);
  if (layout.localFolderOf(entry.path) !== INBOX_FOLDER) {
    const text = withoutPrivatePaths(statementOf(entry), layout);
    const note = composeNote({ text }, { ...services, now: services.now() });
    const twins = twinsOf(note, services).map(({ ids, path }) => ({ id: ids[0], path }));
    const shared = twins.find((twin) => !layout.localFolderOf(twin.path) && entryStatus.isCurrent(twin)) ?? saveNote(note, layout);
    return { id: shared.id, path: shared.path };
  }

  const from = layout.fileOf(entry.path);
  layout.assertOwn(from);
  const original = readFileSync(from);
  const text = decodeText(original);
  const standalone = forTeammates(text, services);
  const bytes = standalone === text ? original : Buffer.from(standalone);
  const written = firstField(readFrontMatter(splitLines(text)).fields, "kind");
  const [entries, lastingId] = [catalog.siblingsOf(entry), catalog.records.get(entry.path)?.lastingId];
  const name = nameFor(basename(from), lastingId ?? entry.id, { text, standalone }, services);
  const to = join(layout.memoryDir, KNOWLEDGE_FOLDER, noteKindOf(written) ?? "", name);
  const path = layout.pathOf(to);
  // A worktree's inbox is in the main checkout, which may be on another disk, so it is not renamed.
  createNote(layout, path, bytes);
  if (lastingId) new SharedNotes(layout).add(lastingId, entries.flatMap(citationsOf));
  rmSync(from);
  indexSync.touch();
  await indexSync.sync();
  return { id: catalog.entriesOf(path)[entry.position]?.entry.id ?? entry.id, path };
}

/** Their clone has no such records, session or folders. It is masked again, since a rule may have come after the note. */
function forTeammates(text: string, { layout, redact }: NoteServices): string {
  const { open, close } = readFrontMatter(splitLines(text));
  const all = splitAfterLineBreaks(text);
  const head = SESSION_KEYS.reduce(withoutField, all.slice(open + 1, Math.max(close, 0)));
  const lines = close < 0 ? all : [...all.slice(0, open + 1), ...head, ...all.slice(close)];
  return withoutPrivatePaths(redact(withoutCitations(lines.join("")), { keepContacts: true }), layout);
}

/** A file is named after its first words, which may be a private path or have been masked since. A name that a person chose stays if it can. */
function nameFor(name: string, id: string, { text, standalone }: { text: string; standalone: string }, { redact }: NoteServices): string {
  if (!name.endsWith(noteEnding(id)) && [name, text].every((each) => redact(each, { keepContacts: true }) === each)) return name;
  const lines = splitLines(standalone);
  const body = lines.slice(readFrontMatter(lines).close + 1).join("\n");
  return noteFileName(proseOf(body.trim().slice(0, 10_000)), id);
}
