import type { MemoryEvent } from "../../api/events";
import { DAY_MS } from "../../platform/local-time";
import type { LineContext, ReadableHost, TranscriptLine, TranscriptStep } from "../hosts/transcript";
import { idAfterRewind, isNarration, messageEvents, ofSubagent, summaryEvents } from "../messages";
import { isUnderstood, toolEvents } from "../tool-calls/tool-events";

type Step<Kind> = Extract<TranscriptStep, { kind: Kind }>;
type OpenCall = Step<"call"> & Pick<LineContext, "cwd" | "time">;
type Stamp = (event: MemoryEvent) => MemoryEvent;

/** A reply at the very end may yet be followed by a call, and turn out to be no answer. */
const SETTLED_MS = 60_000;
const MOST_OPEN_CALLS = 200;

/** Makes the same events of a transcript's steps as a hook would have made at the time. */
export class EventBuilder {
  readonly callCounts = { all: 0, unknown: 0 };
  private context: LineContext;
  private readonly calls = new Map<string, OpenCall>();
  private readonly inBackground = new Map<string, OpenCall>();
  /** When each turn that still stands began, and the ids of what was said in it. */
  private readonly turns: { time: string; began?: string; ids: string[] }[] = [];
  /** The ids that words which were taken back get when they are said again. */
  private readonly takenBack = new Map<string, string>();
  private reply: MemoryEvent[] = [];
  private ending: MemoryEvent[] = [];
  /** Of several lists in a row, only the last is kept. */
  private todo: MemoryEvent[] = [];
  private lastPrompt?: string;

  constructor(
    private readonly host: ReadableHost,
    defaults: LineContext,
  ) {
    this.context = defaults;
  }

  take({ steps, origin, hasOwnIds, ...given }: TranscriptLine): MemoryEvent[] {
    if (Number.isNaN(new Date(given.time ?? 0).getTime())) given.time = undefined;
    const stated = Object.entries(given).filter(([, value]) => value !== undefined && value !== "");
    this.context = { ...this.context, ...Object.fromEntries(stated) };
    const { session, branch = "", model, time = 0, earliest, latest } = this.context;
    const stamp = (event: MemoryEvent): MemoryEvent => ({
      ...event,
      agent: this.host.name,
      session,
      branch,
      model,
      time: new Date(time).toISOString(),
      ...(latest !== undefined && { earliest, latest }),
      imported: this.host.transcripts.isCopy ? "copy" : hasOwnIds ? "unless hooked" : "once",
      origin,
    });
    const events = steps.flatMap((step) => this.eventsOf(step, stamp));
    return events.length > 0 ? [...this.takeTodo(), ...events] : [];
  }

  /** Whether the last reply is too fresh to be taken for the turn's answer. */
  get isMidTurn(): boolean {
    return this.reply.some(({ time = "" }) => Math.abs(Date.now() - Date.parse(time)) < SETTLED_MS);
  }

  get isBetweenCalls(): boolean {
    return this.calls.size === 0;
  }

  takeTodo(): MemoryEvent[] {
    return this.todo.splice(0);
  }

  finish(): MemoryEvent[] {
    // An older session is over anyway, and each end costs a digest.
    const ending = this.ending.filter(({ time = "" }) => Date.now() - Date.parse(time) < DAY_MS);
    return [...this.takeTodo(), ...(this.isMidTurn ? [] : [...this.reply.splice(0), ...ending])];
  }

  private eventsOf(step: TranscriptStep, stamp: Stamp): MemoryEvent[] {
    const { cwd, time, isSubagent } = this.context;
    this.ending = step.kind === "session-end" ? [stamp({ type: "session_end" })] : [];
    if (step.kind === "session-end") return [];
    if (step.kind === "result") return this.finishCall(step, stamp);
    if (step.kind === "unknown-call") return this.count(false);
    if (step.kind === "call") {
      this.calls.set(step.id, { ...step, cwd, time });
      if (this.calls.size > MOST_OPEN_CALLS) this.calls.delete(this.calls.keys().next().value as string);
    }
    if (isSubagent) return [];
    if (step.kind !== "prompt") this.lastPrompt = undefined;
    switch (step.kind) {
      case "call":
        return this.aside();
      case "turn-end":
        this.calls.clear();
        return this.reply.splice(0);
      case "todo":
        this.todo = [stamp({ type: "todo", id: step.id, open: step.open, done: step.done })];
        return [];
      case "summary":
        return [...this.reply.splice(0), ...summaryEvents(step.text).map(stamp)];
      case "rollback":
        return this.rollBack(step, stamp);
      default:
        return this.say(step, stamp);
    }
  }

  private finishCall(step: Step<"result">, stamp: Stamp): MemoryEvent[] {
    const waiting = step.isLate ? this.inBackground : this.calls;
    const started = waiting.get(step.id);
    waiting.delete(step.id);
    if (!started) return [];
    if (step.isRunning) this.inBackground.set(step.id, started);
    const call = { result: {}, failed: false, ...started, ...step };
    // What a background command found is true of the files as they were when it began.
    const began = step.isLate && started.time !== undefined ? { time: new Date(started.time).toISOString() } : {};
    // Most transcripts give no duration, and a command may have run into or out of a pause.
    const { time = 0, earliest = time, latest = time } = this.context;
    const [called, from, until] = [started.time ?? time, earliest, latest].map((each) => new Date(each).getTime());
    const ran = { earliest: Math.min(called, from), latest: until };
    const events = toolEvents(call, this.host.tools).map((event) => ({ ...stamp(event), ...began, ...(event.type === "exec" && ran) }));
    this.count(events.length > 0 || isUnderstood(call, this.host.tools));
    return this.context.isSubagent ? ofSubagent(events, { isCall: true }) : events;
  }

  private count(isKnown: boolean): [] {
    this.callCounts.all++;
    if (!isKnown) this.callCounts.unknown++;
    return [];
  }

  private say(step: Step<"prompt" | "reply">, stamp: Stamp): MemoryEvent[] {
    const speaker = step.kind === "reply" ? "assistant" : (step.speaker ?? "user");
    const [said] = messageEvents(speaker, step.text).map(stamp);
    if (!said) return [];
    const { id = "", time = "" } = said;
    said.id = this.takenBack.get(id) ?? id;
    // A host may write each message twice.
    if (said.id === this.reply[0]?.id || said.id === this.lastPrompt) return [];
    if (step.kind === "prompt" && (speaker === "user" || step.began) && !step.isMidTurn)
      this.turns.push({ time, began: step.began, ids: [] });
    this.turns.at(-1)?.ids.push(id);
    if (step.kind === "prompt") this.lastPrompt = said.id;
    const events = step.kind === "reply" || step.isMidTurn ? this.aside() : this.reply.splice(0);
    if (step.kind === "prompt") return [...events, said];
    this.reply = [said];
    return events;
  }

  private rollBack(step: Step<"rollback">, stamp: Stamp): MemoryEvent[] {
    const count = "turns" in step ? step.turns : this.turns.filter(({ time }) => Date.parse(time) >= Date.parse(step.since)).length;
    const undone = this.turns.splice(Math.max(0, this.turns.length - count));
    if (undone.length === 0) return [];
    const since = undone[0].time;
    for (const id of undone.flatMap(({ ids }) => ids)) this.takenBack.set(id, idAfterRewind(id, since));
    this.reply = [];
    this.calls.clear();
    // It has no id, since doing it twice does no harm, and a later reading may have added to those turns.
    return [stamp({ type: "rewind", since: undone[0].began ?? since })];
  }

  /** The turn goes on, so what was said last is not its answer. */
  private aside(): MemoryEvent[] {
    return this.reply
      .splice(0)
      .filter((event) => event.type === "message" && !isNarration(event.text))
      .map((event) => (event.imported === "copy" ? event : { ...event, imported: "unless hooked" }));
  }
}
