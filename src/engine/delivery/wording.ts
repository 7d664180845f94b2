import { contained, inFrame, isRuleSection, PLAYBOOK_SECTIONS, type PlaybookSection } from "../../api/context-text";
import { sizeIn, USUAL_ROOM, type Given, type PreparedNote, type Room } from "../../api/delivery";
import { tagged } from "../../api/labels";
import { groupBy } from "../../platform/grouping";
import { localDay } from "../../platform/local-time";
import { clip, count, oneLine } from "../../platform/strings";
import type { Explanation } from "./explained";
import type { SubjectSource } from "./subjects";

export const SILENCE: Given = { text: "", items: [] };

const REMINDER = "When the user corrects you, save the correction with memory_remember.";
/** These may be any length, and must leave room for the project's rules. */
const SHARES: Partial<Record<PlaybookSection, number>> = { personal: 1 / 2, main: 1 / 3 };
const AT_A_PROMPT = { all: 6000, passage: 1200 };
/** Less of a commit's message than this would say what was done, and not why. */
const LEAST_OF_A_COMMIT = 250;

/** The playbook, after the hand-over if there is one. */
export function briefing(notes: PreparedNote[], handover: Given, room: Room, { reminds }: { reminds: boolean }): Given {
  const lead = handover.text ? [handover.text] : [];
  const after = (left: number): string[] => [...(left > 0 ? [leftOutLine(left)] : []), ...(reminds ? [REMINDER] : [])];
  const chosen = fitting(notes, room, headingOf, [...lead, ...after(notes.length)]);
  if (chosen.length + lead.length === 0) return SILENCE;
  const text = [textOf(chosen, headingOf, lead), ...after(notes.length - chosen.length)].join("\n");
  return { text, items: [...handover.items, ...itemsOf(chosen)] };
}

/** Notes that a file, a command or an error has called up. A commit gets the room that they leave, and `lead` takes none of it. */
export function wordNotesOn(
  subject: string,
  notes: PreparedNote[],
  room: Room,
  { commit, lead }: { commit?: Explanation; lead?: string } = {},
): Given {
  const explains = commit && `## On ${subject}, commit ${commit.id} explained on ${localDay(new Date(commit.time))}`;
  const heading = (note: PreparedNote): string =>
    explains && note.id === commit.id ? explains : isRule(note) ? `${headingOf(note)}, on ${subject}` : `## On ${subject}`;
  // An error or a file may call up a line of `MEMORY.md`, which then has no share to keep to.
  const plain = notes.map((note) => (isRule(note) ? note : { ...note, section: undefined, text: clip(note.text, room.most / 1.5) }));
  const chosen = fitting(plain, room, heading);
  if (commit) {
    const spare = (text: string): number => room.most - sizeIn(room, textOf([...chosen, { id: commit.id, text }], heading));
    let text = withDisputeMark(commit.text, commit.disputed);
    // A character may be four bytes.
    while (spare(text) < 0 && text.length > LEAST_OF_A_COMMIT) text = clip(text, text.length + Math.floor(spare(text) / 4) - 1);
    if (spare(text) >= 0) chosen.push({ id: commit.id, text });
  }
  return chosen.length > 0 ? { text: textOf(chosen, heading, lead ? [lead] : []), items: itemsOf(chosen) } : SILENCE;
}

/** What a prompt has called up, oldest first. The latest word gets room first, as it may amend the others. */
export function onSubject(known: SubjectSource[], hostRoom = USUAL_ROOM): Given {
  const room = { ...hostRoom, most: Math.min(hostRoom.most, AT_A_PROMPT.all) };
  const first = known.find(({ kind }) => kind !== "note");
  const headings = new Map<PreparedNote, string>();
  const lines = known.map((candidate) =>
    candidate.passages.map(({ id, text }) => {
      const line = {
        id,
        text: clip(withDisputeMark(text.replace(/\n\s*\n/g, "\n"), candidate.disputed), AT_A_PROMPT.passage),
        section: isRule(candidate) ? candidate.section : undefined,
      };
      headings.set(line, subjectHeading(candidate, candidate !== first));
      return line;
    }),
  );
  const heading = (line: PreparedNote): string => headings.get(line) as string;
  const fit = new Set(fitting(lines.toReversed().flat(), room, heading));
  const chosen = lines.flat().filter((line) => fit.has(line));
  return chosen.length > 0 ? { text: textOf(chosen, heading), items: itemsOf(chosen) } : SILENCE;
}

/** The mark goes first, since the end may be cut. */
function withDisputeMark(text: string, isDisputed = false): string {
  return tagged(isDisputed ? ["disputed"] : [], text);
}

function subjectHeading(candidate: SubjectSource, isLater: boolean): string {
  const { kind, time, path, passages } = candidate;
  if (kind === "note") return isRule(candidate) ? `${headingOf(candidate)}, on this subject` : "## On this subject";
  const [day, place] = [localDay(new Date(time)), contained(oneLine(`${path}:${passages[0].line}`))];
  if (kind === "commit")
    return isLater
      ? `## Later, on ${day}, commit ${passages[0].id} explained this, which holds where the two differ`
      : `## On this subject, commit ${passages[0].id} explained on ${day}`;
  return isLater
    ? `## Later, on ${day}, the user said this, which holds where the two differ (${place})`
    : `## On this subject, the user told an agent on ${day} (both sides are in ${place})`;
}

function isRule({ section }: Pick<PreparedNote, "section">): boolean {
  return isRuleSection(section);
}

function leftOutLine(left: number): string {
  return `${count(left, "more lesson or note", "more lessons and notes")} did not fit. Call memory_context with your task to get those on it.`;
}

/** Each in its turn, if there is still room for it. One side of a dispute does not stay where the other had no room. */
function fitting(notes: PreparedNote[], room: Room, heading: (note: PreparedNote) => string, otherLines: string[] = []): PreparedNote[] {
  const spent = new Map<string, number>();
  let left = room.most - sizeIn(room, inFrame(otherLines, { hasRules: true }));
  const fit = notes.filter((note) => {
    const before = spent.get(heading(note));
    const size = sizeIn(room, `${before === undefined ? `${heading(note)}\n` : ""}${lineOf(note)}\n`);
    if (size > left || (before ?? 0) + size > room.most * ((note.section && SHARES[note.section]) ?? 1)) return false;
    spent.set(heading(note), (before ?? 0) + size);
    left -= size;
    return true;
  });
  return fit.filter(({ disputedBy }) => !disputedBy || notes.every((note) => note.id !== disputedBy || fit.includes(note)));
}

function textOf(notes: PreparedNote[], heading: (note: PreparedNote) => string, lead: string[] = []): string {
  const lines = [...groupBy(notes, heading)].flatMap(([title, own]) => [title, ...own.map(lineOf)]);
  return inFrame([...lead, ...lines], { hasRules: notes.some(isRule) });
}

function headingOf({ section = "learnt" }: Pick<PreparedNote, "section">): string {
  return PLAYBOOK_SECTIONS[section];
}

function lineOf({ text }: PreparedNote): string {
  return `- ${contained(text)}`;
}

function itemsOf(notes: PreparedNote[]): Given["items"] {
  return notes.map(({ id }) => ({ id }));
}
