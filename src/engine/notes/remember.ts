import { join } from "node:path";
import { KIND_FOLDERS, noteKindOf, type Entry } from "../../api/entry";
import { formatBytes, LIMITS } from "../../api/limits";
import type { Remembered, RememberRequest } from "../../api/memory";
import type { Settings } from "../../api/settings";
import { splitLines } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import { localTimestamp } from "../../platform/local-time";
import { proseOf } from "../../platform/markdown";
import { isInside } from "../../platform/paths";
import { oneLine } from "../../platform/strings";
import { INBOX_FOLDER, KNOWLEDGE_FOLDER } from "../../workspace/memory-folder";
import { namedPaths } from "../anchors/named-paths";
import { anchorsFor } from "../anchors/written-anchors";
import type { FileRecord } from "../index/manifest";
import { originalAmong } from "../records/citations";
import type { Redactor } from "../redaction/redactor";
import { checksumOf, newLastingId, noteFileName } from "../store/entry-id";
import { createNote } from "../store/folders";
import type { Layout } from "../store/layout";
import { parseNote } from "../store/parse-note";
import { frontMatter } from "../text/fields";
import { follow } from "./decisions";
import { setField } from "./edit-note";
import type { NoteServices } from "./note-services";

/** Paths further down a long note get their baseline when they are first seen. */
const ENTRIES_ANCHORED = 20;

interface NoteOptions {
  layout: Layout;
  settings: Settings;
  redact: Redactor;
  now: Date;
}

interface NoteContent {
  text: string;
  redacted: boolean;
  kind?: string;
  tags: string[];
  commands: string[];
  entries: Entry[];
}

/** A note that has passed every check, and is not on disk yet. */
export interface NewNote extends Remembered {
  text: string;
  content: string;
}

/** What a request says, tidied and masked, be it for the project or for the person. */
export function contentOf(request: Pick<RememberRequest, "text" | "kind" | "tags" | "commands">, redact: Redactor): NoteContent {
  if (Buffer.byteLength(request.text) > LIMITS.noteBytes) throw tooLong("The note is", LIMITS.noteBytes);
  const written = splitLines(request.text)
    .join("\n")
    .replaceAll("\0", "")
    .replace(/^\s*\n/, "")
    .trimEnd();
  const text = redact(written, { keepContacts: true });
  const kind = request.kind === undefined ? undefined : kindOf(request.kind);
  const { entries } = parseNote({ path: "", lines: `${frontMatter({ id: newLastingId() })}\n${text}\n`.split("\n"), mtime: 0 });
  if (entries.length === 0) throw new MemoryError("usage", "There is nothing to remember: the note has no words.");
  const tags = maskedList(
    request.tags?.flatMap((each) => each.split(",")).map((tag) => oneLine(tag)),
    redact,
  );
  const commands = maskedList(
    request.commands?.map((command) => oneLine(command, 200)),
    redact,
  );
  return { text, redacted: text !== written, kind, tags, commands, entries };
}

function maskedList(items: string[] | undefined, redact: Redactor): string[] {
  return [...new Set(items?.filter(Boolean).map((item) => redact(item)))];
}

function tooLong(what: string, limit: number): MemoryError {
  return new MemoryError("limit", `${what} over the limit of ${formatBytes(limit)}.`);
}

export function composeNote(
  request: Omit<RememberRequest, "supersedes"> & Pick<Remembered, "contradicts"> & { supersedes?: string | string[] },
  { layout, settings, redact, now }: NoteOptions,
): NewNote {
  const { by } = request;
  const { text, redacted, kind, tags, commands, entries } = contentOf(request, redact);
  const id = newLastingId();
  const place = request.anchor && { ...request.anchor, file: workspacePath(layout, request.anchor.file) };
  const files = maskedList([...(place ? [place.file] : []), ...(request.files ?? []).map((file) => workspacePath(layout, file))], redact);
  const folder = by ? layout.localDir(INBOX_FOLDER) : join(layout.memoryDir, KNOWLEDGE_FOLDER, kind ?? "");
  const file = join(folder, noteFileName(proseOf(text.slice(0, 10_000)), id));
  const path = layout.pathOf(file);
  const named = entries.slice(0, ENTRIES_ANCHORED).flatMap((entry) => namedPaths({ ...entry, path, files }, layout));
  const head = frontMatter({
    id,
    kind,
    created: localTimestamp(now),
    agent: by && redact(by.agent),
    session: by?.session && redact(by.session),
    tags,
    files,
    commands,
    supersedes: request.supersedes,
    contradicts: request.contradicts,
    checksum: by && checksumOf(text),
    anchors: anchorsFor(named, place, { layout, settings, redact }),
  });
  const content = `${head}\n${text}\n`;
  if (Buffer.byteLength(head) > LIMITS.frontMatterBytes) throw tooLong("The tags and files are", LIMITS.frontMatterBytes);
  if (Buffer.byteLength(content) > LIMITS.noteBytes) throw tooLong("The note is", LIMITS.noteBytes);
  return { id, path, redacted, text, content };
}

/** Writes one file a note, under a name of its own, so that writers need no lock and branches merge. */
export function saveNote({ id, path, redacted, content }: NewNote, layout: Layout): Remembered {
  createNote(layout, path, content);
  return { id, path, redacted };
}

/** The notes that say the same, whatever their files are called by now. */
export function twinsOf({ text }: NewNote, { catalog }: Pick<NoteServices, "catalog">): FileRecord[] {
  const checksum = checksumOf(text);
  return [...catalog.records.values()].filter(({ lastingId, bodyHash, ids }) => lastingId && bodyHash === checksum && ids.length > 0);
}

function kindOf(written: string): string | undefined {
  const kind = noteKindOf(written);
  if (!kind && written.trim().toLowerCase() !== "note")
    throw new MemoryError("usage", `Unknown kind: "${written}". The choices are ${KIND_FOLDERS.join(", ")}.`);
  return kind;
}

function workspacePath(layout: Layout, path: string): string {
  const normal = layout.normalised(path);
  if (!isInside(layout.workspace, layout.fileOf(normal))) throw new MemoryError("usage", `${path} is outside the workspace.`);
  return normal || ".";
}

/** A correction takes the old entry's place: its kind, its commands, its code and its pin. */
export async function replace(oldId: string, request: RememberRequest, services: NoteServices): Promise<Remembered> {
  const { catalog, entryStatus, layout } = services;
  const { entry: old } = catalog.require(oldId);
  assertCurrent(old, services);
  const lesson = lessonCopiedBy(old, services);
  const replaced = lesson ? [lesson, old] : [old];
  const placed = { ...(await inPlaceOf(replaced[0], request, services)), supersedes: lesson ? [lesson.id, old.id] : old.id };
  const note = saveNote(composeNote(placed, { ...services, now: services.now() }), layout);
  if (replaced.some(({ id }) => entryStatus.current().pins.has(id))) await setField(layout.fileOf(note.path), "pinned", true);
  follow(old, services);
  return note;
}

/** A key finding or a digest's line may be a lesson's copy, and the lesson is what agents are given. */
function lessonCopiedBy(copy: Entry, { catalog, entryStatus }: NoteServices): Entry | undefined {
  if (copy.sourceType !== "summary") return undefined;
  return originalAmong(catalog.lessons().filter((entry) => entryStatus.isCurrent(entry)))(copy);
}

/** Laxer than `assertAllowed` is with a pin: a record of which one claim was overruled can still be corrected. */
export function assertCurrent({ id }: Entry, { entryStatus }: Pick<NoteServices, "entryStatus">): void {
  const successor = entryStatus.current().successors.get(id);
  if (successor) throw new MemoryError("usage", `${id} is already superseded by ${successor}. Supersede that one instead.`);
}

export async function inPlaceOf(old: Entry, request: RememberRequest, { catalog, anchors }: NoteServices): Promise<RememberRequest> {
  const record = catalog.records.get(old.path);
  const kind = request.kind ?? noteKindOf(record?.kind);
  const place = request.anchor || request.files?.length ? {} : await anchors.placeOfNote(old);
  return { ...request, ...place, kind, commands: request.commands?.length ? request.commands : record?.commands };
}
