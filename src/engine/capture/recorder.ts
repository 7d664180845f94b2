import { existsSync } from "node:fs";
import { SKIPPED, type FileEvent, type MemoryEvent, type Observed } from "../../api/events";
import { PERSON_AGENT } from "../../api/names";
import type { Settings } from "../../api/settings";
import { withLineFeeds } from "../../platform/decode-text";
import { causeOf, MemoryError } from "../../platform/errors";
import { epochIn, isoTimeIn } from "../../platform/local-time";
import { oneLine } from "../../platform/strings";
import { plainOutput } from "../../platform/terminal-output";
import { EVENT_KINDS, type CondensedEvent } from "../records/event-kinds";
import { PathFilter } from "../store/path-filter";
import { withCaptureLock } from "./capture-lock";
import { checkEvent, isBare } from "./check-event";
import { condenseEvent, redactFrom, withoutRecalled, type CondenseOptions } from "./condense-event";
import { DURING_A_PAUSE, timeSpanOf, wasPaused, type Consent } from "./consent";
import { EventWriter, type Ready, type WriterOptions } from "./event-writer";
import { noteGaps, settingsChangedAt } from "./gaps";
import { setBranches, withGitEvents } from "./git/git-events";
import { GitWork } from "./git/git-work";
import type { AgentNote } from "./imported-note";
import { screened, withoutContext } from "./withheld/screen-event";
import { WithheldText } from "./withheld/withheld-text";

export interface RecorderOptions extends WriterOptions {
  settings: Settings;
  consent: Consent;
}

/** Checks, filters and masks events, and then appends them under one lock. A bad event costs only itself. */
export async function record(events: unknown[], options: RecorderOptions): Promise<Observed & { ended: number }> {
  const { layout, consent } = options;
  const [withheld, pauses] = [new WithheldText(layout), consent.pauses()];
  const keeping = keepingOf(options, withheld);
  const { redact } = keeping;
  const result = { recorded: 0, skipped: 0, reasons: {} as Observed["reasons"], errors: [] as Observed["errors"], ended: 0 };
  const skip = (reason: string): void => {
    result.skipped++;
    result.reasons[reason] = (result.reasons[reason] ?? 0) + 1;
  };
  keeping.paths.askGitAbout(
    events.flatMap((event) => [(event as { path?: unknown } | null)?.path].filter((path) => typeof path === "string")),
  );
  const [ready, notes] = [[] as Ready[], [] as AgentNote[]];
  const gaps: number[] = [];
  for (const [index, given] of events.entries()) {
    try {
      const event = checkEvent(given);
      const time = event.time === undefined ? options.now() : await timeOf(event.time);
      if (event.type === "note") {
        const [agent, name] = [event.agent?.trim() || PERSON_AGENT, event.name].map((each) => oneLine(options.redact(each), 400));
        const text = redact(withoutRecalled(plainOutput(withLineFeeds(event.text))));
        notes.push({ agent, name, text: withheld.hideLines(text), time });
        continue;
      }
      if (event.type === "rewind") {
        ready.push({ event, time, since: await timeOf(event.since) });
        continue;
      }
      const isPrivate = (event.imported || event.type === "exec") && wasPaused(pauses, ...timeSpanOf(event, time.getTime()));
      const kept = isPrivate ? DURING_A_PAUSE : await keptOf(event, keeping, pauses.length > 0);
      if (typeof kept === "string" && event.type in EVENT_KINDS.file.inputs && kept !== SKIPPED.unchanged && !isPrivate)
        gaps.push(time.getTime());
      if (kept === SKIPPED.private && event.type === "exec") gaps.push(time.getTime());
      if (typeof kept === "object" && kept.type === "exec" && kept.verdict === "passed" && !event.imported)
        gaps.push(...settingsChangedAt(layout.fileOf(kept.cwd)));
      if (typeof kept === "string") skip(kept);
      else ready.push({ event, time, kept });
    } catch (error) {
      // That includes a failure to mask: the event is dropped, and the message holds none of its text.
      skip("invalid");
      result.errors.push({
        index,
        message: error instanceof MemoryError ? error.message : `The event was dropped: ${causeOf(error).slice(0, 60)}`,
      });
    }
  }
  for (const note of notes) {
    const { keepNote } = await import("./imported-note");
    if (await withCaptureLock(layout, () => keepNote(layout, note))) result.recorded++;
    else skip(SKIPPED.repeat);
  }
  const isLive = events.length === 0 || ready.some(({ event }) => !event.imported);
  const git = isLive && consent.state() === "on" ? new GitWork(layout) : undefined;
  if (ready.length === 0 && !git?.hasNews) {
    // With nothing recorded yet, there is no failure that a gap could follow.
    if (gaps.length > 0 && existsSync(layout.localDir("raw"))) await withCaptureLock(layout, () => noteGaps(layout, gaps));
    return result;
  }
  const all = git ? await withGitEvents(ready, git, { ...keeping, ...options, redact, pauses }) : ready;
  setBranches(all, git, options);
  await withCaptureLock(layout, () => {
    noteGaps(layout, gaps);
    const batch = git?.claim(redact) ? all : ready;
    // Read again, since an erasure may have held the lock meanwhile.
    const latest = new WithheldText(layout);
    const fit = batch.map((each) => ({ ...each, kept: each.kept && screened(each.kept, each.event, latest) }));
    latest.save();
    const repeats = new EventWriter(options, latest, pauses).write(fit);
    repeats.forEach(skip);
    result.recorded += ready.length - repeats.length;
    result.ended = ready.filter(({ event }) => event.type === "session_end").length;
  });
  return result;
}

/** Each event keeps its shape and its length, and loses only what a record would mask or withhold. */
export async function screen(events: MemoryEvent[], options: RecorderOptions): Promise<MemoryEvent[]> {
  const withheld = new WithheldText(options.layout);
  const hasPaused = options.consent.pauses().length > 0;
  const keeping = { ...keepingOf(options, withheld), uncut: true };
  const mask = (value: unknown, origin?: string): unknown => {
    if (Array.isArray(value)) return value.map((each) => mask(each));
    return typeof value === "string" ? withheld.hideLines(redactFrom(origin, value, keeping)) : value;
  };
  const shown: MemoryEvent[] = [];
  for (const event of events.map(checkEvent)) {
    const kept = await keptOf(event, keeping, hasPaused);
    if (typeof kept === "string") continue;
    const fit = kept && screened(kept, event, withheld);
    const own = Object.entries(fit ?? {}).filter(
      ([name]) => name === "diff" || (name in event && ["command", "input", "output"].includes(name)),
    );
    const given = Object.entries(event).flatMap(([name, value]): [string, unknown][] => {
      if (name !== "before" && name !== "after") return [[name, name === "type" ? value : mask(value)]];
      // Only a diff can be screened.
      return withheld.isEmpty && !hasPaused ? [[name, mask(value, (event as FileEvent).path)]] : [];
    });
    shown.push(Object.fromEntries([...given, ...own]) as unknown as MemoryEvent);
  }
  return shown;
}

/** A string is the reason to keep nothing. */
async function keptOf(event: MemoryEvent, keeping: CondenseOptions, hasPaused: boolean): Promise<CondensedEvent | string | undefined> {
  if (isBare(event)) return undefined;
  const kept = await condenseEvent(event, keeping);
  return hasPaused && typeof kept === "object" ? withoutContext(kept) : kept;
}

function keepingOf({ layout, settings, redact }: RecorderOptions, withheld: WithheldText): CondenseOptions {
  return {
    layout,
    redact: (text, how) => withheld.hideWords(redact(text, how)),
    paths: new PathFilter(layout, settings["capture.exclude"]),
    ignoreCommands: settings["capture.ignoreCommands"],
  };
}

async function timeOf(text: string): Promise<Date> {
  const exact = epochIn(text) ?? isoTimeIn(text);
  if (exact) return exact;
  // The two usual forms above only spare a hook this import.
  const found = (await import("../text/dates")).findDate(text);
  if (typeof found !== "object") throw new MemoryError("usage", '"time" must be an ISO time, such as 2026-02-11T14:05:00Z.');
  return found.date;
}
