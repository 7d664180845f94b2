import { assertNotRecalled } from "../../api/context-text";
import type { Entry } from "../../api/entry";
import type { Author, Remembered, RememberRequest } from "../../api/memory";
import { MemoryError } from "../../platform/errors";
import { withLock } from "../../platform/lock";
import { makeLocalFolder } from "../store/folders";
import { follow } from "./decisions";
import { changeField } from "./edit-note";
import type { NoteServices } from "./note-services";
import { assertCurrent, composeNote, inPlaceOf, saveNote, twinsOf, type NewNote } from "./remember";

type Replacement = { key: "supersedes" | "contradicts"; old: Entry };

/** An agent's note goes to the inbox, once. It replaces what agents wrote, and can only challenge the rest. */
export async function writeAgentNote(request: RememberRequest & { by: Author }, services: NoteServices): Promise<Remembered> {
  assertNotRecalled(request.text);
  const { layout, indexSync, sessions } = services;
  const own = sessions.open().filter(({ agent }) => agent === request.by.agent);
  const by = { ...request.by, session: request.by.session ?? (own.length === 1 ? own[0].session : undefined) };
  const compose = async (): Promise<{ note: NewNote; claim?: Replacement }> => {
    const claim = request.supersedes === undefined ? undefined : claimOn(request.supersedes, services);
    const placed = claim ? await inPlaceOf(claim.old, request, services) : request;
    const asked = { ...placed, by, supersedes: undefined, ...(claim && { [claim.key]: claim.old.id }) };
    return { claim, note: composeNote(asked, { ...services, now: services.now() }) };
  };
  // A note that is refused leaves no trace, not even the lock's folder.
  await compose();
  makeLocalFolder(layout);
  return withLock(layout.localFile("inbox.lock"), async () => {
    await indexSync.sync();
    const { note, claim } = await compose();
    return (await repeated(note, claim, services)) ?? save(note, claim, services);
  });
}

function save(note: NewNote, claim: Replacement | undefined, services: NoteServices): Remembered {
  if (claim) assertCurrent(claim.old, services);
  return { ...saveNote(note, services.layout), ...(claim && track(claim, services)) };
}

function claimOn(id: string, services: NoteServices): Replacement {
  const { entry: old } = services.catalog.require(id);
  if (services.entryStatus.isForgotten(old))
    throw new MemoryError("not_found", `The entry ${old.id} was forgotten, so there is nothing to supersede.`);
  if (old.document === "contradictions") throw new MemoryError("usage", `${old.id} lists a contradiction, which only a person can settle.`);
  return { key: services.entryStatus.isAgents(old) ? "supersedes" : "contradicts", old };
}

/** The answer when the text is a note already. Saying it again must not undo a person's forgetting or correction. */
async function repeated(note: NewNote, claim: Replacement | undefined, services: NoteServices): Promise<Remembered | undefined> {
  const { successors } = services.entryStatus.current();
  const twins = twinsOf(note, services);
  const twin = twins.find(({ ids }) => !successors.has(ids[0])) ?? twins.at(0);
  if (!twin) return undefined;
  const [id] = twin.ids;
  const known = { forgotten: services.entryStatus.isForgotten({ id, path: twin.path }), supersededBy: successors.get(id) };
  const same = { id, path: twin.path, redacted: note.redacted, known };
  if (!claim || known.forgotten || twin.ids.includes(claim.old.id)) return same;
  const claimed = twin[claim.key] ?? [];
  if (claimed.includes(claim.old.id)) return { ...same, ...(claim.key === "contradicts" && { contradicts: claim.old.id }) };
  // Going back to an earlier text is a new note, and a person's note is not ours to add to.
  if (known.supersededBy || !services.entryStatus.isAgents(services.catalog.require(id).entry)) return undefined;
  assertCurrent(claim.old, services);
  const file = services.layout.fileOf(twin.path);
  services.layout.assertOwn(file);
  const isAdded = await changeField(file, claim.key, (ids) => [...new Set([...ids, claim.old.id])]);
  return isAdded ? { ...same, ...track(claim, services) } : undefined;
}

function track({ key, old }: Replacement, services: NoteServices): Pick<Remembered, "contradicts"> {
  follow(old, services);
  return key === "contradicts" ? { contradicts: old.id } : {};
}
