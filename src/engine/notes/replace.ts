import { placeOfNote } from "../anchors/anchoring";
import type { Remembered, RememberRequest } from "../core/api";
import { NOTE_KINDS, type Entry } from "../core/entry";
import { MemoryError } from "../core/errors";
import type { Parts } from "../parts";
import { setField } from "./edit-note";
import { writeNote } from "./remember";

/** A correction takes the old entry's place: its kind, its code and its pin. */
export async function replace(oldId: string, request: RememberRequest, parts: Parts): Promise<Remembered> {
  const { catalog, standing, ledger, layout } = parts;
  const { entry: old } = catalog.require(oldId);
  assertCurrent(old, parts);
  const note = writeNote({ ...(await inPlaceOf(old, request, parts)), supersedes: old.id }, { ...parts, now: parts.now() });
  if (standing.current().pins.has(old.id)) await setField(layout.fileOf(note.path), "pinned", "true");
  if (!catalog.ownerOf(old.id)) ledger.record("supersede", old, catalog.siblingsOf(old), parts.now());
  return note;
}

export function assertCurrent({ id }: Entry, { standing }: Parts): void {
  const successor = standing.current().successors.get(id);
  if (successor) throw new MemoryError("usage", `${id} is already superseded by ${successor}. Supersede that one instead.`);
}

export async function inPlaceOf(old: Entry, request: RememberRequest, parts: Parts): Promise<RememberRequest> {
  const kind = request.kind ?? NOTE_KINDS.find((each) => old.path.includes(`knowledge_base/${each}/`));
  const place = request.anchor || request.files?.length ? {} : await placeOfNote(old, parts);
  return { ...request, ...place, kind };
}
