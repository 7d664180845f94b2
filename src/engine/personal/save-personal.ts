import { lstatSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Entry } from "../../api/entry";
import { isLessonKind } from "../../api/lessons";
import { formatBytes } from "../../api/limits";
import type { Remembered, RememberRequest } from "../../api/memory";
import { MemoryError } from "../../platform/errors";
import { localTimestamp } from "../../platform/local-time";
import { proseOf } from "../../platform/markdown";
import { personalDir } from "../../platform/user-paths";
import { bareWordsOf } from "../context/note-line";
import type { Catalog } from "../index/catalog";
import { editPersonalNote } from "../notes/edit-note";
import { withoutPrivatePaths } from "../notes/private-paths";
import { contentOf } from "../notes/remember";
import type { Redactor } from "../redaction/redactor";
import { newLastingId, noteEnding, noteFileName } from "../store/entry-id";
import type { Layout } from "../store/layout";
import { createPersonalNote, PERSONAL_NOTE_BYTES, readPersonalNotes, twinAmong, type PersonalNote } from "../store/personal-notes";
import { firstField, frontMatter, withBody, withFields, yamlField, type FieldValue } from "../text/fields";

export interface SaveOptions {
  redact: Redactor;
  now: () => Date;
  attended: boolean;
}

/** With `old`, that note is reworded. Saving the same words again makes no second note. */
export async function savePersonal(
  request: RememberRequest,
  { redact, now, attended }: SaveOptions,
  old?: PersonalNote,
): Promise<Remembered> {
  if (request.anchor || request.files?.length)
    throw new MemoryError("usage", "A personal note holds in every project, so it cannot be tied to a file.");
  const { text: body, redacted, kind, tags, commands } = contentOf(request, redact);
  if (Buffer.byteLength(body + yamlField("tags", tags) + yamlField("commands", commands)) > PERSONAL_NOTE_BYTES)
    throw new MemoryError("limit", `A personal note is limited to ${formatBytes(PERSONAL_NOTE_BYTES)}.`);
  const known = old ?? twinAmong(readPersonalNotes(redact), body);
  const id = known?.entry.id ?? newLastingId();
  // A name that we made holds the old words. One that the person chose stays, and so does a link.
  const isRenamed =
    old?.name.endsWith(noteEnding(id)) && firstField(old.fields, "id") === id && !lstatSync(old.entry.path).isSymbolicLink();
  const name = known && !isRenamed ? known.name : noteFileName(proseOf(body), id);
  const fields: Record<string, FieldValue> = {
    ...(!known && { id, created: localTimestamp(now()) }),
    ...(request.kind !== undefined && { kind }),
    ...(tags.length > 0 && { tags }),
    ...(commands.length > 0 && { commands }),
    ...(attended ? { unconfirmed: undefined, retracted: undefined } : { unconfirmed: true }),
  };
  if (!known) createPersonalNote(name, `${frontMatter(fields)}\n${body}\n`);
  // Only the person changes a note that is there.
  else if (attended) await editPersonalNote(known.entry, (text) => withFields(old ? withBody(text, body) : text, fields));
  if (old && isRenamed) renameSync(old.entry.path, join(personalDir(), name));
  const { entry, isForgotten } = readPersonalNotes(redact).find((note) => note.name === name) as PersonalNote;
  if (isForgotten)
    throw new MemoryError(
      "usage",
      `This same note was forgotten. Only you can bring it back, with \`memory forget ${id} --undo\` in a terminal.`,
    );
  return { id, path: entry.path, redacted, personal: true, ...(entry.unconfirmed && { unconfirmed: true }) };
}

/** Only its words leave the project: no link, session, quote or file. */
export function personalCopyOf(entry: Entry, { catalog, layout }: { catalog: Catalog; layout: Layout }): RememberRequest {
  const record = catalog.records.get(entry.path);
  const { lesson, lastingId, kind = "" } = record ?? {};
  const parts = lastingId === entry.id && !lesson ? catalog.siblingsOf(entry) : [entry];
  const text = parts.map((part) => bareWordsOf(part, record)).join("\n\n");
  return { text: withoutPrivatePaths(text, layout), kind: isLessonKind(kind) ? kind : undefined };
}
