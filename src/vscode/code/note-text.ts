import type { AnchoredNote } from "../../api/anchors";
import { ACTION_LABELS, actionsOn } from "../../api/curation";
import type { Entry, MarkedEntry } from "../../api/entry";
import { dayOf, factsLine, markIcon, markNames } from "../../api/labels";
import { groupBy } from "../../platform/grouping";
import { capitalised, clip, count } from "../../platform/strings";
import { gistOf } from "../text/entry-text";
import { escapeMarkdown, inert } from "../text/plain-text";
import { symbolAt, type CodeSymbol } from "./symbols";

export const NOTE_COMMAND = "memory.actOnNote";
export type NoteAction = "open" | "confirm" | "correct" | "forget";

/** A long selection would otherwise add its note to every hover in it. */
const HOVER_LINES = 12;
export const HOVER_NOTES = 4;
/** A lens drops a plain space after its icon. */
const GAP = "\u00a0";

/** The notes that share a lens. */
export interface Spot {
  line: number;
  notes: AnchoredNote[];
}

/** Each note goes above its symbol, else above its lines or where they were lost, else on line 1. Stale notes lead, then those on lines. */
export function spotsOf(notes: AnchoredNote[], symbols: CodeSymbol[]): Spot[] {
  const rank = ({ entry, lines }: AnchoredNote): number => (entry.stale ? 0 : 2) + (lines ? 0 : 1);
  const ranked = notes.toSorted((one, other) => rank(one) - rank(other));
  const byLine = groupBy(ranked, ({ lines, lostNear = 1 }) => (lines ? (symbolAt(symbols, lines)?.line ?? lines.startLine) : lostNear));
  return Array.from(byLine, ([line, each]) => ({ line, notes: each }));
}

export function notesAt(spots: Spot[], line: number): AnchoredNote[] {
  const covers = ({ lines }: AnchoredNote): boolean =>
    lines !== undefined && line >= lines.startLine && line <= Math.min(lines.endLine, lines.startLine + HOVER_LINES);
  return spots.flatMap((spot) => spot.notes.filter((note) => spot.line === line || covers(note)));
}

export function iconOf(entry: MarkedEntry): string {
  return markIcon(entry) ?? "note";
}

/** “Note”, “Stale note” or “Disputed, pinned note”. */
function kindOf(entry: MarkedEntry): string {
  const marks = markNames(entry);
  return capitalised(`${marks.join(", ")} note`.trim());
}

export function lensTitle({ notes }: Spot): string {
  const stale = notes.filter(({ entry }) => entry.stale).length;
  const gist = inert(clip(gistOf(notes[0].entry), notes.length > 1 ? 60 : 80));
  // The code under the lens may have nothing to do with it.
  const doubt = notes[0].lostNear ? ", its code not found" : "";
  if (notes.length === 1)
    return `$(${iconOf(notes[0].entry)})${GAP}${markNames(notes[0].entry).length > 0 ? `${kindOf(notes[0].entry)}${doubt}: ` : ""}${gist}`;
  return `$(${stale ? "warning" : "note"})${GAP}${count(notes.length, "note")}${stale ? `, ${stale} stale` : ""}: ${gist}`;
}

/** Of what an entry allows, code has room only for these. */
export function actionsFor(entry: MarkedEntry): NoteAction[] {
  return ["open", ...actionsOn(entry).filter((action) => action === "confirm" || action === "correct" || action === "forget")];
}

export function whenAndWhere(entry: Entry): string {
  return factsLine([dayOf(entry), `${entry.path}:${entry.startLine}`]);
}

/** Markdown in which only our own links are links. `folder` is the root's path. */
export function hoverText({ entry, symbol }: AnchoredNote, folder: string): string {
  const link = (action: NoteAction): string => {
    const query = encodeURIComponent(JSON.stringify([action, folder, entry.id]))
      .replaceAll("(", "%28")
      .replaceAll(")", "%29");
    const { label } = ACTION_LABELS[action];
    return `[${label}](command:${NOTE_COMMAND}?${query} "${label} this note")`;
  };
  const about = factsLine([symbol ? `on ${symbol}` : "", dayOf(entry)]);
  return [
    `$(${iconOf(entry)}) **${kindOf(entry)}** ${escapeMarkdown(about)}`,
    entry.staleReason && `*${escapeMarkdown(entry.staleReason)}*`,
    escapeMarkdown(clip(gistOf(entry), 500)),
    actionsFor(entry).map(link).join(" · "),
  ]
    .filter(Boolean)
    .join("\n\n");
}
