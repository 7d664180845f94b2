import { existsSync } from "node:fs";
import type { FixResult } from "../../api/archive";
import { contained } from "../../api/context-text";
import {
  HANDOVER_ID,
  isStart,
  sizeIn,
  USUAL_ROOM,
  type Given,
  type Moment,
  type MomentRequest,
  type PreparedNote,
  type Receipt,
  type Room,
} from "../../api/delivery";
import { fixesText, fixText } from "../../api/fixes-text";
import { oneLine } from "../../platform/strings";
import { asRecorded } from "../fixes/error-signature";
import { remedyIdOf } from "../fixes/same-fix";
import type { HandoverServices } from "../handover/handover";
import type { Redactor } from "../redaction/redactor";
import type { Withdrawn } from "../status/withdrawn";
import { passesIsolation, sessionSeenBy } from "../store/isolation";
import { COMMITS_WAIT_MS, ownCommitTest, readExplained, type Explanation } from "./explained";
import { scopeOf } from "./packages";
import { afterPersonal } from "./personal";
import { filesReadBy, notesAtCommand, notesAtError, notesAtFiles } from "./triggers";
import { briefing, wordNotesOn, SILENCE } from "./wording";

/** What a moment draws on. A hook and a preview come by these in their own ways, and from here on are the same. */
export interface DeliverySources extends HandoverServices {
  redactPersonal: Redactor;
  notes(): Promise<PreparedNote[]>;
  /** Asked after `notes`, which brings it up to date. */
  withdrawn(): Promise<Withdrawn | undefined>;
  /** Brings what is prepared up to date. A hook waits no longer than this. */
  prepare(withinMs?: number): Promise<void>;
  fix(error: string, session?: string): Promise<FixResult>;
}

/** Words a moment, given what its reader has had. That is asked last, and only if there is something to say. */
export type WordMoment = (had: Receipt[]) => Given;

const AT_AN_ACTION = 1200;

/** Gives nothing for silence. */
export async function deliver(request: MomentRequest, sources: DeliverySources): Promise<WordMoment | undefined> {
  const { layout, settings } = sources;
  const { moment, text = "", session, room = USUAL_ROOM } = request;
  const isOn = (name: Moment): boolean => settings[`give.${name}`];
  const cwd = layout.normalised(request.cwd ?? ".") || ".";
  const only = sessionSeenBy(session, sources);
  const notes = async (): Promise<PreparedNote[]> =>
    afterPersonal(await sources.notes(), sources.redactPersonal).filter((note) =>
      passesIsolation(only, { ...note, layer: note.layer ?? "note" }),
    );
  const small: Room = { ...room, most: Math.min(room.most, AT_AN_ACTION) };

  if (isStart(moment)) {
    const handsOver = moment === "start" && settings["give.handover"];
    const all = isOn(moment) || handsOver ? await notes() : [];
    const handover = handsOver ? await handoverAt(request, sources) : SILENCE;
    if (!isOn(moment)) return handover.text ? () => briefing([], handover, room, { reminds: false }) : undefined;
    const playbook = withRivals(all.filter(({ section }) => section).filter(scopeOf(request, layout)), all);
    return () => briefing(playbook, handover, room, { reminds: moment === "start" });
  }
  if (moment === "prompt") return isOn(moment) ? (await import("./at-prompt")).atPrompt(request, sources) : undefined;
  if (moment === "file" || moment === "command") {
    const given = moment === "file" ? (request.files ?? []) : filesReadBy(text, cwd);
    const paths = isOn("file") ? given.map((file) => layout.normalised(file)) : [];
    const atCommand = moment === "command" && isOn("command");
    const all = paths.length > 0 || atCommand ? await notes() : [];
    const onCommand = atCommand ? notesAtCommand(all, text, cwd, layout) : [];
    const tied = withRivals([...onCommand, ...(await notesAtFiles(all, paths))], all);
    // Notes that are ready never wait for new commits.
    const commits = paths.length > 0 ? await commitsAt(paths, request, sources, { mayWait: tied.length === 0 }) : [];
    if (tied.length + commits.length === 0) return undefined;
    // A command's other arguments are no files.
    const named = moment === "file" ? paths : onCommand.length > 0 ? [] : paths.filter((path) => existsSync(layout.fileOf(path)));
    const subject = contained(oneLine(sources.redact(named.join(", ")), 150)) || "this command";
    return (had) => wordNotesOn(subject, newAmong(tied, had), small, { commit: newAmong(commits, had).at(0) });
  }
  if (!isOn(moment) || !text.trim()) return undefined;
  return atFailure(request, sources, (await notes()).filter(scopeOf(request, layout)), small);
}

async function commitsAt(
  paths: string[],
  { session, subagent }: MomentRequest,
  sources: DeliverySources,
  { mayWait }: { mayWait: boolean },
): Promise<Explanation[]> {
  let explained = readExplained(sources);
  if (!explained && mayWait) {
    await sources.prepare(COMMITS_WAIT_MS);
    explained = readExplained(sources);
  }
  const isOwn = ownCommitTest(subagent ? undefined : session, sources);
  return (explained?.commits ?? []).filter(({ givenAt, text }) => givenAt.some((file) => paths.includes(file)) && !isOwn(text));
}

async function handoverAt(request: MomentRequest, sources: DeliverySources): Promise<Given> {
  const { handoverOf, handoverRoom } = await import("../handover/handover");
  const { text, source } = handoverOf({ ...request, room: handoverRoom(request.room) }, sources, await sources.withdrawn());
  return source ? { text, items: [{ id: HANDOVER_ID, source: `${sources.layout.portable(source.path)}:${source.startLine}` }] } : SILENCE;
}

async function atFailure(
  { text = "", session, room = USUAL_ROOM }: MomentRequest,
  sources: DeliverySources,
  notes: PreparedNote[],
  small: Room,
): Promise<WordMoment | undefined> {
  const [fix] = (await sources.fix(text, session)).fixes;
  const quoting = notes.some(({ errors }) => errors) ? withRivals(notesAtError(notes, asRecorded(text, sources.redact)), notes) : [];
  if (!fix && quoting.length === 0) return undefined;
  // A fix that was shared is a note under the same id.
  const others = quoting.filter(({ id }) => id !== fix?.id);
  const lesson = fix && others.find(({ id }) => id === remedyIdOf(fix));
  return (had) => {
    const waiting = newAmong(others, had);
    const told = wordNotesOn("this error", waiting, small);
    // Its lesson stands for a fix only if it quotes this error, and is told now or was at an earlier action.
    const isSaid = !fix || idsIn(had).has(fix.id) || (lesson && idsIn([told, ...sinceBriefing(had)]).has(lesson.id));
    const alone = isSaid ? "" : fixesText({ fixes: [fix], flaky: [] });
    if (!alone || sizeIn(room, alone) > room.most) return told;
    const item = { id: fix.id, source: sources.layout.portable(fix.source) };
    const { text: both, items } = wordNotesOn("this error", waiting, small, { lead: fixText(fix) });
    return both && sizeIn(room, both) <= room.most ? { text: both, items: [item, ...items] } : { text: alone, items: [item] };
  };
}

/** Each once, and followed by the note that disputes it, if that may be given. */
function withRivals(notes: PreparedNote[], all: PreparedNote[]): PreparedNote[] {
  return [...new Set(notes.flatMap((note) => [note, ...(note.disputedBy ? all.filter(({ id }) => id === note.disputedBy) : [])]))];
}

/** A lesson from the briefing may come once more, where it applies. Those that the reader has never had go first. */
function newAmong<Note extends { id: string }>(notes: Note[], had: Receipt[]): Note[] {
  const [ever, repeated] = [idsIn(had), idsIn(sinceBriefing(had))];
  return notes.filter(({ id }) => !repeated.has(id)).sort((one, other) => Number(ever.has(one.id)) - Number(ever.has(other.id)));
}

function sinceBriefing(had: Receipt[]): Receipt[] {
  return had.filter(({ moment }) => !isStart(moment));
}

function idsIn(given: Pick<Given, "items">[]): Set<string | undefined> {
  return new Set(given.flatMap(({ items }) => items.map(({ id }) => id)));
}
