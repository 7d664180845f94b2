import { realpathSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { assertAllowed, type Placed } from "../../api/curation";
import { isLessonKind, type Lesson } from "../../api/lessons";
import { SHOWN } from "../../api/limits";
import type { Memory, Page, Remembered, RememberRequest } from "../../api/memory";
import { splitPlace } from "../../api/place";
import { causeOf, MemoryError, type Warning } from "../../platform/errors";
import { oneLine } from "../../platform/strings";
import { timesGiven } from "../delivery/receipts";
import type { Catalog } from "../index/catalog";
import { editPersonalNote } from "../notes/edit-note";
import { wasForgotten } from "../notes/page";
import { idAmong, mayBeId } from "../store/entry-id";
import type { Layout } from "../store/layout";
import { readPersonalNotes, type PersonalNote } from "../store/personal-notes";
import { matcherFor } from "../text/escaped-match";
import { kindIn, listField, withFields, type FieldValue } from "../text/fields";
import { writePersonalBackup, restorePersonalBackup } from "./personal-backup";
import { personalCopyOf, savePersonal, type SaveOptions } from "./save-personal";

/** Lets every call that takes an id take a personal note's, which the workspace's index never holds. */
export function withPersonalNotes(memory: Memory, services: SaveOptions & { layout: Layout; catalog: Catalog }): Memory {
  const { redact, attended, layout } = services;
  const find = (id = ""): PersonalNote | undefined => {
    const notes = mayBeId(id.trim()) ? readPersonalNotes(redact) : [];
    const ids = notes.map(({ entry }) => entry.id);
    const whole = idAmong(id, ids);
    return notes.find(({ entry }) => entry.id === whole);
  };
  const atPath = (reference: string): PersonalNote | undefined => {
    const file = resolve(splitPlace(reference.trim()).file);
    return readPersonalNotes(redact).find(({ entry }) => resolve(entry.path) === file);
  };
  const assertAttended = (): void => {
    if (!attended)
      throw new MemoryError("usage", "Only you can confirm, change or bring back a personal note: in a terminal, or in the editor.");
  };
  const save = async (request: RememberRequest, old?: PersonalNote): Promise<Remembered> => {
    if (old) assertAttended();
    return savePersonal(request, services, old);
  };
  const change = async ({ entry }: PersonalNote, fields: Record<string, FieldValue>): Promise<Placed> => {
    await editPersonalNote(entry, (text) => withFields(text, fields));
    return { id: entry.id, path: entry.path };
  };
  const confirming = (otherwise: (id: string) => Promise<Placed>) => async (id: string) => {
    const note = find(id);
    if (!note) return otherwise(id);
    assertAttended();
    return change(note, { unconfirmed: undefined, retracted: undefined });
  };

  return {
    ...memory,
    async remember(request) {
      const old = find(request.supersedes);
      if (!old && !request.personal) return memory.remember(request);
      if (request.by) throw new MemoryError("usage", "Only the user can write or change a personal note. Tell them what you would change.");
      if (!request.personal) throw new MemoryError("usage", `${old?.entry.id} is a personal note. Add --personal to reword it.`);
      if (!old && request.supersedes !== undefined) throw new MemoryError("usage", "A personal note can replace only another one.");
      return save(request, old);
    },
    async share(id, { personal = false } = {}) {
      const own = find(id)?.entry;
      if (own) assertAllowed("share", own);
      if (!personal) return memory.share(id);
      const { entry } = await memory.get(id);
      if (!entry) throw new MemoryError("usage", "Give an entry's id, from `memory lessons` or a search.");
      assertAllowed("sharePersonal", entry);
      return save(personalCopyOf(entry, services));
    },
    async get(reference) {
      const note = find(reference) ?? atPath(reference);
      return note ? pageOf(note) : memory.get(reference);
    },
    sources: async (id) => (find(id) ? [] : memory.sources(id)),
    async lessons(request = {}) {
      const { state = "live" } = request;
      const own = readPersonalNotes(redact).filter(({ isForgotten }) => state === (isForgotten ? "forgotten" : "live"));
      const times = own.length > 0 ? timesGiven(layout) : undefined;
      const lessons = own.map((note) => lessonOf(note, times?.get(note.entry.id) ?? 0, redact));
      return request.personal ? lessons : [...lessons, ...(await memory.lessons(request))];
    },
    confirm: (id, place) => confirming(() => memory.confirm(id, place))(id),
    keepLesson: confirming((id) => memory.keepLesson(id)),
    async editLesson(request) {
      const note = find(request.id);
      return note ? save({ text: request.text }, note) : memory.editLesson(request);
    },
    async pin(request) {
      const own = find(request.id)?.entry;
      if (own) assertAllowed("pin", own);
      return memory.pin(request);
    },
    async forget(request) {
      const [note, forgotten] = [find(request.id), !request.undo];
      if (note && !forgotten) assertAttended();
      return note ? { ...(await change(note, { retracted: forgotten || undefined })), forgotten } : memory.forget(request);
    },
    async erase(request) {
      const { id, matching, since, confirmed = false } = request;
      const entry = matching === undefined && since === undefined ? find(id)?.entry : undefined;
      if (entry) {
        const { path, startLine, endLine, text } = entry;
        // Where the note is a link, its text is at the other end.
        if (confirmed) for (const file of [realpathSync.native(path), path]) rmSync(file, { force: true });
        return { erased: confirmed, items: [{ path, startLine, endLine, text: oneLine(text, SHOWN.erased) }], left: [] };
      }
      const result = await memory.erase(request);
      const holding = matching ? readPersonalNotes(redact).filter(({ body }) => matcherFor(matching)(body)) : [];
      return { ...result, left: [...result.left, ...holding.map((note) => note.entry.path)] };
    },
    backup: async (file, { personal = false } = {}) => (personal ? { file, ...writePersonalBackup(file, services) } : memory.backup(file)),
    async restore(request) {
      if (!request.personal) return memory.restore(request);
      if (request.file === undefined || request.deleted || request.discard)
        throw new MemoryError("usage", "Personal notes have no spare copy. Give only a backup of them to restore.");
      return restorePersonalBackup(request.file, services);
    },
    async given(request) {
      const receipts = await memory.given(request);
      const entries = new Map(readPersonalNotes(redact).map(({ entry }) => [entry.id, entry]));
      return receipts.map((receipt) => ({
        ...receipt,
        items: receipt.items.map((item) => {
          const entry = entries.get(item.id);
          return entry ? { ...item, text: oneLine(`Personal: ${entry.text}`, SHOWN.given), path: entry.path, line: entry.startLine } : item;
        }),
      }));
    },
    async status() {
      const [status, unread] = [await memory.status(), [] as Warning[]];
      const notes = readPersonalNotes(redact, (path, error) =>
        unread.push({ path, kind: "inaccessible", message: `It cannot be read: ${causeOf(error)}.` }),
      );
      const personalNotes = notes.filter(({ isForgotten }) => !isForgotten).length;
      return { ...status, ...(personalNotes > 0 && { personalNotes }), warnings: [...status.warnings, ...unread] };
    },
  };
}

function pageOf({ entry, isForgotten }: PersonalNote): Page {
  const { id, path, startLine, endLine, text } = entry;
  if (isForgotten) throw wasForgotten(id);
  return { path, startLine, endLine, totalLines: endLine, text, entry };
}

function lessonOf({ fields, entry, isForgotten }: PersonalNote, given: number, redact: SaveOptions["redact"]): Lesson {
  const { id, path, text, timestamp, personal, unconfirmed } = entry;
  const kind = kindIn(fields) ?? "";
  return {
    ...{ id, path, text, timestamp, personal, unconfirmed, given },
    kind: isLessonKind(kind) ? kind : "conventions",
    origin: unconfirmed ? "agent" : "person",
    commands: (listField(fields, "commands") ?? []).map((command) => redact(command)),
    importance: 10,
    files: [],
    sources: [],
    state: isForgotten ? "forgotten" : "live",
    shared: false,
  };
}
