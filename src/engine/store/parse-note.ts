import { withoutCitations } from "../../api/citations";
import { hasPinMark, TITLE_SEPARATOR, type Entry } from "../../api/entry";
import { isLessonKind, ORIGINS, USUAL_IMPORTANCE, type LessonFacts } from "../../api/lessons";
import { LIMITS } from "../../api/limits";
import { MemoryError } from "../../platform/errors";
import { CHECKBOX, linkTargetsIn, LISTED, outsideCode } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import { isYaml } from "../../workspace/memory-folder";
import { RECORDER } from "../records/record-format";
import { eventFactsOf } from "../records/roles";
import { findDate } from "../text/dates";
import { firstField, isSet, kindIn, listField, tagsOf, type Fields } from "../text/fields";
import { checksumOf, entryId, isLastingId } from "./entry-id";
import { readFrontMatter, type FrontMatter } from "./front-matter";
import { dateOfNote, dateUnder } from "./note-dates";
import { outlineMarkdown, outlineYaml } from "./outline";
import { fileFactsOf, sessionByFileName } from "./path-facts";
import { cutIntoPieces, type Piece } from "./pieces";

/** What the archivist writes as the kind of a fix's note. */
export const FIX_KIND = "fixes";

/** What a note says about itself as a whole. */
export interface NoteFacts {
  title: string;
  timestamp: string;
  /** The `id` in its front matter, which its first entry carries. */
  lastingId?: string;
  /** Its `id`, while another file has the same one. */
  wantedId?: string;
  /** For a note with a lasting id, the checksum of what it says now. It outlives a rename. */
  bodyHash?: string;
  retracted?: true;
  supersedes?: string[];
  /** Set when an agent wrote the note. `edited` says that someone has changed its text since. */
  byAgent?: "untouched" | "edited";
  /** The entries that an agent's note would replace, if a person agrees. */
  contradicts?: string[];
  /** The ids of the entries that the file itself pins. */
  pinned?: string[];
  /** What its front matter or else its folder says it is, and the first words of the commands for which it matters. */
  kind?: string;
  commands?: string[];
  /** The position of its first entry after the front matter, when that is searched too. */
  bodyAt?: number;
  lesson?: LessonFacts;
  /** The archivist wrote it from a proven fix. */
  provenFix?: true;
  warnings?: string[];
}

export interface ParsedNote {
  facts: NoteFacts;
  entries: Entry[];
}

export interface NoteText {
  path: string;
  lines: string[];
  /** The lines as written, since a new rule for masking is no edit. */
  unmasked?: () => string[];
  mtime: number;
  isDoc?: true;
  /** Whether another file has this lasting id already, as the original of a copy does. */
  isIdTaken?: (id: string) => boolean;
  /** Runs of whole lines that are not to be joined with the text around them. */
  keepApart?: string[];
}

export const SESSION_KEYS = ["session", "session_id"];
/** In a project's doc, these are meant for some other tool. */
const NOTE_KEYS = ["id", ...SESSION_KEYS, "agent", "files", "commands", "supersedes"];

/** A template's title, which was never filled in. */
const PLACEHOLDER = /^(?:<%.*%>|\{.*\}|\$\{.*\}|\$[A-Z_\d]+)$/;
const DESCRIBING = ["description", "desc", "summary", "excerpt", "abstract", "subtitle", "aliases", "alias"];

type Labelled = Pick<NoteText, "path" | "lines"> & Pick<FrontMatter, "fields" | "close"> & { place: Pick<Entry, "agent" | "session"> };

/** Whose a file is and when it was written, as it says itself or else as its place does. */
export function labelsOf(
  { path, lines, place, fields, close }: Labelled,
  warn: (message: string) => void = () => {},
): Labelled["place"] & { date?: Date } {
  const [agent, session] = [firstField(fields, "agent") ?? place.agent, firstField(fields, ...SESSION_KEYS) ?? place.session].map(
    (label) => label && oneLine(label, 200),
  );
  return { agent, session, date: dateOfNote(path, fields, lines.slice(close + 1), { find: findDate, warn }) };
}

export function parseNote({ path, lines, unmasked, mtime, isDoc, isIdTaken, keepApart = [] }: NoteText): ParsedNote {
  const frontMatter = readFrontMatter(isYaml(path) ? [] : lines);
  const { close, problem } = frontMatter;
  const fields = isDoc ? new Map([...frontMatter.fields].filter(([key]) => !NOTE_KEYS.includes(key))) : frontMatter.fields;
  const { byBullet, ...place } = fileFactsOf({ path, isDoc });
  const warnings = new Set(problem ? [problem] : []);
  const warn = (message: string): void => void (warnings.size < 3 && warnings.add(message));

  const kept = runsOf(keepApart, lines);
  const isKept = (line: number): boolean => kept.some(([start, end]) => start <= line && line < end);
  const outline = isYaml(path) ? outlineYaml(lines) : outlineMarkdown(lines, close + 1, (line) => place.layer === "note" && !isKept(line));
  // All that is left of an erased message is its heading.
  const isErased = ({ headings, text }: Piece): boolean =>
    place.layer === "raw" && text === headings.at(-1) && eventFactsOf({ title: text, text }).event === "message";
  const cuts = new Set([...(byBullet ? outline.bulletEdges : []), ...kept.flat()]);
  const body = cutIntoPieces(lines, outline, cuts).filter((piece) => !isErased(piece));
  assertEntryCount(body.length);
  const declaredId = firstField(fields, "id");
  const isOurs = declaredId !== undefined && isLastingId(declaredId);
  const commands = listField(fields, "commands")?.slice(0, 20);
  const lesson = isOurs ? lessonFactsIn(fields, () => isReworded(unmasked?.() ?? lines), commands) : undefined;
  // The entry with a lesson's id is its sentence, whatever someone has added above.
  const pieces = lesson ? body : [...frontMatterPieces(lines, frontMatter, body.length === 0), ...body];
  const declaredTitle = firstField(fields, "title", "name")?.replace(PLACEHOLDER, "").replace(/\s+/g, " ").slice(0, 300) || undefined;
  const { agent, session: named, date: noteDate } = labelsOf({ path, lines, place, fields, close }, warn);
  const session = named ?? (place.layer === "raw" ? sessionByFileName(path) : undefined);
  const lastingId = isOurs && !isIdTaken?.(declaredId) ? declaredId : undefined;
  const repeats = new Map<string, number>();

  const entries = pieces.map(({ headings, first, last, text, columns, codeLanguage }, position): Entry => {
    const hash = checksumOf(text);
    const repeat = repeats.get(hash) ?? 0;
    repeats.set(hash, repeat + 1);
    const date = dateUnder(headings, noteDate, { find: findDate, warn });
    const prose = outsideCode(text);
    const above = declaredTitle && declaredTitle !== headings[0] ? [declaredTitle, ...headings] : headings;
    // In the title, a table's header is searched and shown with its rows, and their text stays the lines of the file.
    const title = (columns ? [...above, columns] : above).join(TITLE_SEPARATOR);
    const box = text.split("\n").some((line, at) => at > 0 && LISTED.test(line)) ? undefined : CHECKBOX.exec(text)?.[1];
    return {
      id: position === 0 && lastingId ? lastingId : entryId(hash, path, repeat),
      path,
      startLine: first + 1,
      endLine: last + 1,
      title,
      text,
      layer: place.layer,
      sourceType: place.sourceType,
      timestamp: (date ?? new Date(mtime)).toISOString(),
      ...(date ? {} : { undated: true }),
      session,
      agent,
      tags: tagsOf(fields, prose),
      links: linkTargetsIn(prose),
      files: listField(fields, "files")?.slice(0, 50),
      document: place.document,
      ...(place.layer === "raw" ? eventFactsOf({ title, text }) : box && !isDoc && { done: box !== " " }),
      ...(place.layer === "note" && codeLanguage && { codeLanguage }),
      hash,
      position,
    };
  });

  // In anyone else's note, such as one about a paper, these keys mean something else.
  const says = (key: string): boolean => isOurs && isSet(fields, key);
  const pinned = entries.filter(({ text, sourceType }) => says("pinned") || (sourceType === "summary" && hasPinMark(text)));
  const checksum = isOurs ? firstField(fields, "checksum") : undefined;
  const bodyHash = isOurs ? checksumOf(lines.slice(close + 1).join("\n")) : undefined;
  const facts: NoteFacts = {
    title: declaredTitle ?? outline.sections[1]?.headings[0] ?? "",
    timestamp: (noteDate ?? new Date(mtime)).toISOString(),
    lastingId,
    wantedId: isOurs && !lastingId ? declaredId : undefined,
    bodyHash,
    retracted: says("retracted") || undefined,
    pinned: pinned.length > 0 ? pinned.map(({ id }) => id) : undefined,
    supersedes: fields.get("supersedes"),
    byAgent: checksum === undefined ? undefined : checksum === bodyHash ? "untouched" : "edited",
    contradicts: isOurs ? fields.get("contradicts") : undefined,
    kind: (isOurs && kindIn(fields)) || place.noteKind,
    commands,
    bodyAt: pieces.length - body.length || undefined,
    lesson,
    provenFix: (isOurs && isByArchivist(fields) && firstField(fields, "kind") === FIX_KIND) || undefined,
    // Docs were not written for us, so nobody is asked to reword them.
    warnings: warnings.size > 0 && !isDoc ? [...warnings] : undefined,
  };
  return { facts, entries };
}

export function assertEntryCount(count: number): void {
  if (count > LIMITS.entries) throw new MemoryError("limit", `it is over the limit of ${LIMITS.entries.toLocaleString("en")} entries`);
}

export function isByArchivist(fields: Fields): boolean {
  return firstField(fields, "generated_by") === RECORDER;
}

function lessonFactsIn(fields: Fields, wasReworded: () => boolean, commands: string[] = []): LessonFacts | undefined {
  const [kind = "", origin] = [kindIn(fields), ORIGINS.find((each) => each === firstField(fields, "origin"))];
  if (!origin || !isLessonKind(kind)) return undefined;
  return {
    kind,
    origin,
    commands,
    importance: Number(firstField(fields, "importance")) || USUAL_IMPORTANCE,
    quote: firstField(fields, "quote"),
    ...((isSet(fields, "kept") || wasReworded()) && { kept: true }),
  };
}

function isReworded(lines: string[]): boolean {
  const { fields, close } = readFrontMatter(lines);
  const wording = firstField(fields, "wording");
  return wording !== undefined && wording !== wordingChecksum(lines.slice(close + 1).join("\n"));
}

/** In a lesson's front matter, it tells a person's words from ours. Links change when a note is moved, so they are left out. */
export function wordingChecksum(body: string): string {
  return checksumOf(withoutCitations(body));
}

/** Front matter is searched as text when it describes the note, cannot be parsed, or is all there is. */
function frontMatterPieces(lines: string[], { fields, open, close, isLoose }: FrontMatter, alone: boolean): Piece[] {
  const describes = DESCRIBING.some((key) => fields.get(key)?.length);
  // What we write above a note or a record says nothing once its text is gone.
  const isAllThereIs = alone && close > 0 && (fields.has("title") || !["id", "agent", "generated_by"].some((key) => fields.has(key)));
  if (!isLoose && !describes && !isAllThereIs) return [];
  const block = lines.slice(open + 1, close);
  const pieces = cutIntoPieces(block, outlineYaml(block));
  return pieces.map((piece) => ({ ...piece, first: piece.first + open + 1, last: piece.last + open + 1 }));
}

function runsOf(texts: string[], lines: string[]): [start: number, end: number][] {
  return texts.flatMap((text): [number, number][] => {
    const run = text.split("\n");
    const start = lines.findIndex((_, at) => run.every((line, offset) => lines[at + offset]?.trimEnd() === line.trimEnd()));
    return start < 0 ? [] : [[start, start + run.length]];
  });
}
