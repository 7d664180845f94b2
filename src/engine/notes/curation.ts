import type { Anchoring } from "../../api/anchors";
import type { Curation } from "../../api/curation";
import type { Memory, Remembered, RememberRequest } from "../../api/memory";
import type { Warning } from "../../platform/errors";
import type { HistoryServices } from "../digest/history";
import { writeAgentNote } from "./agent-note";
import { confirmNote } from "./confirm";
import { forget, pin, settle, sidesOf, tick } from "./decisions";
import { editLesson, keepLesson, listLessons } from "./lessons";
import type { NoteServices } from "./note-services";
import { composeNote, replace, saveNote } from "./remember";
import { share } from "./share";

export interface CurationOptions {
  writing: <Result>(write: () => Result | Promise<Result>) => Promise<Result>;
  /** Settings or decisions that could not be applied. */
  cautions: () => { warnings?: Warning[] };
  /** Brings the digests into line with a decision. */
  refresh: () => Promise<void>;
}

/** The calls by which people write notes and decide about entries. */
export function createCuration(
  services: NoteServices & HistoryServices,
  { writing, cautions, refresh }: CurationOptions,
): Curation & Anchoring & Pick<Memory, "remember" | "forget" | "lessons" | "keepLesson" | "editLesson"> {
  // An id means something only in an index that is current.
  const onIndex = <Result>(work: () => Result | Promise<Result>): Promise<Result> => writing(() => services.indexSync.sync().then(work));
  const deciding = <Result>(work: () => Result | Promise<Result>): Promise<Result> =>
    onIndex(async () => {
      const result = await work();
      services.indexSync.touch();
      await refresh();
      return result;
    });
  const { anchors, entryStatus, indexSync } = services;
  const remember = (request: RememberRequest): Promise<Remembered> => {
    const { by, supersedes } = request;
    if (by) return (supersedes === undefined ? onIndex : deciding)(() => writeAgentNote({ ...request, by }, services));
    if (supersedes !== undefined) return deciding(() => replace(supersedes, request, services));
    return writing(() => saveNote(composeNote(request, { ...services, now: services.now() }), services.layout));
  };

  return {
    remember: async (request) => ({ ...(await remember(request)), ...cautions() }),
    forget: ({ id, undo = false }) => deciding(() => forget(id, undo, services)),
    pin: (request) => onIndex(() => pin(request, services)),
    share: (id) => onIndex(() => share(id, services)),
    tick: (request) => onIndex(() => tick(request, services)),
    async lessons({ state = "live" } = {}) {
      await indexSync.catchUp();
      return listLessons(state, services);
    },
    keepLesson: (id) => deciding(() => keepLesson(id, services)),
    editLesson: (request) => deciding(() => editLesson(request, services)),
    latest: (id) => indexSync.catchUp().then(() => entryStatus.latestOf(services.catalog.require(id).entry)),
    sides: (id) => indexSync.catchUp().then(() => sidesOf(id, services)),
    settle: (request) => deciding(() => settle(request, services)),
    async notesOn(request) {
      await indexSync.catchUp();
      const notes = await anchors.notesOn(request);
      const entries = await entryStatus.marked(notes.map(({ entry }) => entry));
      return notes.map((note, at) => ({ ...note, entry: entries[at] }));
    },
    staleNotes: () => indexSync.catchUp().then(async () => entryStatus.marked(await anchors.staleNotes())),
    lostPlace: (id) => indexSync.catchUp().then(() => anchors.lostPlace(services.catalog.require(id).entry)),
    confirm: (id, place) => onIndex(() => confirmNote(id, place, services)),
    renamed: (renames) => onIndex(() => anchors.renamed(renames)),
  };
}
