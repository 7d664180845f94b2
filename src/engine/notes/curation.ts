import { existsSync } from "node:fs";
import type { Anchoring } from "../core/anchor-api";
import type { Memory, Remembered, RememberRequest } from "../core/api";
import type { Curation } from "../core/curation-api";
import { marked } from "../marks";
import type { Parts } from "../parts";
import { cautionsOf } from "../status";

export interface CurationOptions {
  writing: <Result>(write: () => Promise<Result>) => Promise<Result>;
  catchUp: () => Promise<void>;
  /** Brings the digests into line with a decision. */
  refresh: () => Promise<void>;
}

/** The calls by which people write notes and decide about entries. Each loads its code when first used. */
export function createCuration(
  parts: Parts,
  { writing, catchUp, refresh }: CurationOptions,
): Curation & Anchoring & Pick<Memory, "remember" | "forget"> {
  // An id means something only in an index that is current.
  const onIndex = <Result>(work: () => Promise<Result>): Promise<Result> => writing(() => parts.upkeep.sync().then(work));
  const deciding = <Result>(work: () => Promise<Result>): Promise<Result> =>
    onIndex(async () => {
      const result = await work();
      parts.upkeep.touch();
      if (await keepsDigests(parts)) await refresh();
      return result;
    });
  const anchoring = (): Promise<typeof import("../anchors/anchoring")> => import("../anchors/anchoring");
  const remember = (request: RememberRequest): Promise<Remembered> => {
    const { by, supersedes } = request;
    if (by)
      return (supersedes === undefined ? onIndex : deciding)(async () =>
        (await import("./agent-note")).writeAgentNote({ ...request, by }, parts),
      );
    if (supersedes !== undefined) return deciding(async () => (await import("./replace")).replace(supersedes, request, parts));
    return writing(async () => (await import("./remember")).writeNote(request, { ...parts, now: parts.now() }));
  };

  return {
    remember: async (request) => ({ ...(await remember(request)), ...cautionsOf(parts) }),
    forget: ({ id, undo = false }) => deciding(async () => (await import("./forget")).forget(id, undo, { ...parts, now: parts.now() })),
    pin: (request) => onIndex(async () => (await import("./pin")).pin(request, parts)),
    share: (id) => onIndex(async () => (await import("./share")).share(id, parts)),
    tick: (request) => onIndex(async () => (await import("./edit-statement")).tick(request, parts)),
    async sides(id) {
      const [{ sidesOf }] = await Promise.all([import("./settle"), catchUp()]);
      return sidesOf(id, parts);
    },
    settle: (request) => deciding(async () => (await import("./settle")).settle(request, parts)),
    async notesOn(request) {
      await catchUp();
      const notes = await (await anchoring()).notesOn(request, parts);
      const entries = await marked(
        notes.map(({ entry }) => entry),
        parts,
      );
      return notes.map((note, at) => ({ ...note, entry: entries[at] }));
    },
    staleNotes: () => catchUp().then(async () => marked(await (await anchoring()).staleNotes(parts), parts)),
    confirm: (id) => onIndex(async () => (await anchoring()).confirm(id, parts)),
    renamed: (renames) => onIndex(async () => (await anchoring()).renamed(renames, parts)),
  };
}

/** An inbox that only agents have written to must not start an archivist that is turned off. */
async function keepsDigests({ settings, layout }: Parts): Promise<boolean> {
  return settings.enableSummaries || existsSync(layout.localFile((await import("../archivist/documents/publisher")).STATE_FILE));
}
