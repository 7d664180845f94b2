import type { Anchoring } from "../../api/anchors";
import type { Curation } from "../../api/curation";
import type { Memory, Remembered, RememberRequest } from "../../api/memory";
import type { Warning } from "../../platform/errors";
import type { HistoryServices } from "../digest/history";
import type { NoteServices } from "./note-services";

export interface CurationOptions {
  writing: <Result>(write: () => Promise<Result>) => Promise<Result>;
  /** Settings or decisions that could not be applied. */
  cautions: () => { warnings?: Warning[] };
  /** Brings the digests into line with a decision. */
  refresh: () => Promise<void>;
}

/** The calls by which people write notes and decide about entries. The parsers load at the first write. */
export function createCuration(
  services: NoteServices & HistoryServices,
  { writing, cautions, refresh }: CurationOptions,
): Curation & Anchoring & Pick<Memory, "remember" | "forget" | "lessons" | "keepLesson" | "editLesson"> {
  // An id means something only in an index that is current.
  const onIndex = <Result>(work: () => Promise<Result>): Promise<Result> => writing(() => services.indexSync.sync().then(work));
  const deciding = <Result>(work: () => Promise<Result>): Promise<Result> =>
    onIndex(async () => {
      const result = await work();
      services.indexSync.touch();
      await refresh();
      return result;
    });
  const { anchors, entryStatus, indexSync } = services;
  const remember = (request: RememberRequest): Promise<Remembered> => {
    const { by, supersedes } = request;
    if (by)
      return (supersedes === undefined ? onIndex : deciding)(async () =>
        (await import("./agent-note")).writeAgentNote({ ...request, by }, services),
      );
    if (supersedes !== undefined) return deciding(async () => (await import("./remember")).replace(supersedes, request, services));
    return writing(async () => {
      const { composeNote, saveNote } = await import("./remember");
      return saveNote(composeNote(request, { ...services, now: services.now() }), services.layout);
    });
  };

  return {
    remember: async (request) => ({ ...(await remember(request)), ...cautions() }),
    forget: ({ id, undo = false }) => deciding(async () => (await import("./decisions")).forget(id, undo, services)),
    pin: (request) => onIndex(async () => (await import("./decisions")).pin(request, services)),
    share: (id) => onIndex(async () => (await import("./share")).share(id, services)),
    tick: (request) => onIndex(async () => (await import("./decisions")).tick(request, services)),
    async lessons({ state = "live" } = {}) {
      const [{ listLessons }] = await Promise.all([import("./lessons"), indexSync.catchUp()]);
      return listLessons(state, services);
    },
    keepLesson: (id) => deciding(async () => (await import("./lessons")).keepLesson(id, services)),
    editLesson: (request) => deciding(async () => (await import("./lessons")).editLesson(request, services)),
    latest: (id) => indexSync.catchUp().then(() => entryStatus.latestOf(services.catalog.require(id).entry)),
    async sides(id) {
      const [{ sidesOf }] = await Promise.all([import("./decisions"), indexSync.catchUp()]);
      return sidesOf(id, services);
    },
    settle: (request) => deciding(async () => (await import("./decisions")).settle(request, services)),
    async notesOn(request) {
      await indexSync.catchUp();
      const notes = await anchors.notesOn(request);
      const entries = await entryStatus.marked(notes.map(({ entry }) => entry));
      return notes.map((note, at) => ({ ...note, entry: entries[at] }));
    },
    staleNotes: () => indexSync.catchUp().then(async () => entryStatus.marked(await anchors.staleNotes())),
    lostPlace: (id) => indexSync.catchUp().then(() => anchors.lostPlace(services.catalog.require(id).entry)),
    confirm: (id, place) => onIndex(async () => (await import("./confirm")).confirmNote(id, place, services)),
    renamed: (renames) => onIndex(() => anchors.renamed(renames)),
  };
}
