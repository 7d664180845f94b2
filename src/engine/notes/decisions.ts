import { sidesIn, withoutCitations } from "../../api/citations";
import { assertAllowed, type Placed, type Side } from "../../api/curation";
import { PIN_MARK, withoutPinMark, type Entry } from "../../api/entry";
import type { Forgotten } from "../../api/memory";
import { MemoryError } from "../../platform/errors";
import { BULLETED, CHECKBOX } from "../../platform/markdown";
import { citationsIn, linesOverlap } from "../records/citations";
import { idAmong } from "../store/entry-id";
import type { DecisionAction, Decision } from "../store/ledger";
import { assertChangeable } from "../store/project-places";
import { editLine, fieldNotEditable, setField } from "./edit-note";
import type { NoteServices } from "./note-services";
import { wasForgotten } from "./page";

export type DecisionServices = Pick<NoteServices, "catalog" | "entryStatus" | "ledger" | "layout" | "now">;

function decide(
  action: DecisionAction,
  entry: Entry,
  { ledger, catalog, now }: DecisionServices,
  settled?: Pick<Decision, "by" | "statement">,
): void {
  ledger.record(action, entry, catalog.surroundingsOf(entry), now(), settled);
}

/** For an entry that a note or a decision names by its id. The ledger follows one whose id changes with a typo fix or a move. */
export function follow(entry: Entry, services: DecisionServices): void {
  if (!services.catalog.ownerOf(entry.id)) decide("supersede", entry, services);
}

/** A note that we wrote says so in its front matter, which travels with it in git. Anyone else's text is left alone, and the ledger remembers. */
export async function forget(id: string, undo: boolean, services: DecisionServices): Promise<Forgotten> {
  const { catalog, entryStatus, ledger, layout, now } = services;
  // The entry may have been edited since, and so have another id or be gone.
  const retractions = undo ? ledger.decisions().filter(({ action }) => action === "retract") : [];
  const retractedId = idAmong(
    id,
    retractions.map((each) => each.id),
  );
  const earlier = retractions.find((each) => each.id === retractedId);
  if (earlier) {
    ledger.restore(earlier, now());
    return { id: earlier.id, path: earlier.path, forgotten: false };
  }
  const { entry } = catalog.require(id);
  const { lastingId, retracted } = catalog.records.get(entry.path) ?? {};
  const decision = entryStatus.current().retractions.get(entry.id);
  const file = layout.fileOf(entry.path);
  layout.assertContains(file);
  if (undo) {
    const cause = entryStatus.forgottenWith(entry) ?? entry.id;
    if (cause !== entry.id) throw wasForgotten(entry.id, cause);
    const undone = decision ?? entryStatus.current().settlements.get(entry.id);
    if (undone) ledger.restore(undone, now());
    if (retracted && !(await setField(file, "retracted", undefined))) throw fieldNotEditable(entry.path);
  } else if (!decision && !retracted && !(lastingId === entry.id && (await setField(file, "retracted", true)))) {
    decide("retract", entry, services);
  }
  return { id: entry.id, path: entry.path, forgotten: !undo };
}

/**
 * A note that we wrote says so in its front matter. A statement in a digest or insight gets a mark, which also makes it the
 * person's own, so that the archivist keeps it. Anyone else's text is left alone, and the ledger remembers.
 */
export async function pin({ id, pinned }: { id: string; pinned: boolean }, services: NoteServices): Promise<Placed> {
  const { catalog, entryStatus, ledger, layout } = services;
  const { entry } = catalog.require(id);
  const here = { id: entry.id, path: entry.path };
  const { pins, pinDecisions } = entryStatus.current();
  if (pins.has(entry.id) === pinned) return here;
  if (pinned) assertAllowed("pin", (await entryStatus.marked([entry]))[0]);

  const decision = pinDecisions.get(entry.id);
  const file = layout.fileOf(entry.path);
  layout.assertContains(file);
  const { lastingId, wantedId, pinned: written } = catalog.records.get(entry.path) ?? {};
  if (decision) ledger.restore(decision, services.now());
  if (!pinned && !written?.includes(entry.id)) return here;
  // A very long line is cut into several entries, and a mark at its end would miss this one.
  const sharesLine = catalog.siblingsOf(entry).some((other) => other.id !== entry.id && other.endLine === entry.endLine);
  if (entry.sourceType === "summary" && BULLETED.test(entry.text) && !sharesLine)
    return editFirstLine(entry, (line) => (pinned ? `${line.trimEnd()} ${PIN_MARK}` : withoutPinMark(line).trimEnd()), services);
  if ((lastingId ?? wantedId) && (await setField(file, "pinned", pinned || undefined))) return here;
  if (!pinned)
    throw new MemoryError("storage", `The pin is written in ${entry.path}, which cannot be changed safely. Take it out yourself.`);
  decide("pin", entry, services);
  return here;
}

export function sidesOf(id: string, { catalog, entryStatus }: Pick<NoteServices, "catalog" | "entryStatus">): Side[] {
  const { entry } = catalog.require(id);
  const sides = sidesIn(entry).flatMap((line) => {
    const source = citationsIn(entry.path, line).at(0);
    return source ? { text: withoutCitations(line, { ofAnyFile: true }), source } : [];
  });
  if (sides.length !== 2)
    throw new MemoryError("usage", `The entry ${entry.id} does not list two statements that contradict. Edit or tick it instead.`);
  return sides.map(({ text, source }) => {
    const stated = entryStatus.visibleIn(source.path).find((each) => linesOverlap(each, source) && entryStatus.isCurrent(each));
    return { text, source, entry: stated };
  });
}

/** Neither side's text is touched: the ledger says which one replaces the other. */
export async function settle({ id, keep }: { id: string; keep?: 0 | 1 }, services: NoteServices): Promise<Placed> {
  if (keep === undefined) return tick({ id, done: true }, services);
  const sides = sidesOf(id, services);
  const [kept, lost] = [sides.at(keep)?.entry, sides.at(1 - keep)?.entry];
  if (!kept || !lost) throw new MemoryError("not_found", "One of the two statements has changed or gone. Tick the item to close it.");
  if (kept.id === lost.id) throw new MemoryError("usage", `Both statements are in one entry. Edit ${kept.path}:${kept.startLine}.`);
  follow(kept, services);
  decide("supersede", lost, services, { by: kept.id, statement: sides[1 - keep].text });
  return { id: lost.id, path: lost.path };
}

export async function tick(
  { id, done }: { id: string; done: boolean },
  services: Pick<NoteServices, "layout" | "catalog" | "indexSync" | "redact">,
): Promise<Placed> {
  const { entry } = services.catalog.require(id);
  if (entry.layer === "raw") throw new MemoryError("usage", "A record says what happened, so its boxes are not ticked afterwards.");
  assertChangeable(entry);
  if (!CHECKBOX.test(entry.text.trimStart())) throw new MemoryError("usage", `The entry ${entry.id} does not start with a checkbox.`);
  return editFirstLine(entry, (line) => line.replace(/\[.\]/, done ? "[x]" : "[ ]"), services);
}

/** Changing an entry's text changes its id, so this says which it has now. */
async function editFirstLine(
  entry: Entry,
  change: (line: string) => string,
  services: Pick<NoteServices, "layout" | "catalog" | "indexSync" | "redact">,
): Promise<Placed> {
  const { layout, catalog, indexSync, redact } = services;
  const [first] = entry.text.split("\n");
  await editLine(layout, entry, (line) => {
    const isThere = [line, redact(line, { keepContacts: true })].some((each) => each.startsWith(first.slice(0, 40)));
    if (!isThere) throw new MemoryError("not_found", `${entry.path} has just changed. Try again.`);
    return change(line);
  });
  indexSync.touch();
  await indexSync.sync();
  const now = catalog.entriesOf(entry.path).find((each) => each.entry.position === entry.position)?.entry ?? entry;
  return { id: now.id, path: now.path };
}
