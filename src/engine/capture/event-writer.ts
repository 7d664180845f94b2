import { randomUUID } from "node:crypto";
import { SKIPPED, type MemoryEvent } from "../../api/events";
import { PERSON_AGENT } from "../../api/names";
import { contentHash, shortHash } from "../../platform/hashes";
import { DAY_MS, localDay, localTimestamp } from "../../platform/local-time";
import { oneLine } from "../../platform/strings";
import { isReply, type CondensedEvent } from "../records/event-kinds";
import { conversationKey } from "../records/turns";
import type { Redactor } from "../redaction/redactor";
import { asksFor } from "../shell/git-command";
import type { Layout } from "../store/layout";
import { isSeen } from "./already-seen";
import { DURING_A_PAUSE, timeSpanOf, wasPaused, type Pause } from "./consent";
import { reconcile, type Reconciled } from "./duplicate-events";
import { lastKeptTime, takeBackTurns } from "./past-turns";
import { RecentEvents, type EventSource } from "./recent-events";
import { SeenEvents } from "./seen-events";
import { SessionLog, type EventPosition, type FoundEvent } from "./session-log";
import { sealSession } from "./session-state";
import type { OpenSession, Sessions } from "./sessions";
import type { WithheldText } from "./withheld/withheld-text";

export interface WriterOptions {
  layout: Layout;
  sessions: Sessions;
  redact: Redactor;
  now: () => Date;
  /** The process whose end also ends the sessions that it starts. */
  owner?: number;
  /** Without one, the events of `user` are taken to be the editor's. */
  witness?: EventSource;
}

export interface Ready {
  event: MemoryEvent;
  time: Date;
  /** Missing for the end of a session, and for a rewind. */
  kept?: CondensedEvent;
  since?: Date;
  /** Git told of it, and no caller. */
  isFromGit?: boolean;
}

/** An older event is being replayed, and no hook is about to tell of it. A command may be dated by its start. */
export const LIVE_MS = 60 * 60_000;
const GIT_WORK = "\0git";

/** Puts one batch of events in their sessions' records. Only under the capture lock. */
export class EventWriter {
  private readonly seen: SeenEvents;
  private readonly recent: RecentEvents;
  private readonly logs = new Map<string, SessionLog>();
  /** Those in which an earlier report of an event was looked for. */
  private readonly earlierLogs = new Map<string, SessionLog | undefined>();
  private readonly keptUntil = new Map<string, number>();
  private open: OpenSession[];

  constructor(
    private readonly options: WriterOptions,
    private readonly withheld: WithheldText,
    private readonly pauses: Pause[],
  ) {
    this.seen = new SeenEvents(options.layout);
    this.recent = new RecentEvents(options.layout, options.now());
    this.open = options.sessions.listed();
  }

  /** Returns a reason for each event that was there already, or must stay out. */
  write(batch: Ready[]): string[] {
    // At its end, a host may tell of a session's last reply once more, however long ago that was.
    const isAtEnd = batch.some(({ event }) => event.type === "session_end");
    const repeats = batch.flatMap((ready) => this.take(ready, isAtEnd) ?? []);
    for (const log of this.logs.values()) log.commit();
    this.options.sessions.save(this.open.filter(({ key }) => !this.earlierLogs.get(key)?.isEmptied));
    this.seen.commit();
    this.recent.commit();
    return repeats;
  }

  private take(ready: Ready, isAtEnd: boolean): string | undefined {
    const { event, time, kept, since } = ready;
    if (kept && ready.isFromGit) return void this.appendGitWork(ready, kept);
    const [isRepeat, idHashes] = [isSeen(event, kept, this.seen, this.options.witness !== undefined), this.seen.takeClaimed()];
    // A second reading of a transcript fills the gaps between what is there already.
    if (isRepeat && event.imported) for (const log of this.logs.values()) log.interrupt();
    if (isRepeat && (isAtEnd || !this.endsAnotherTurn(ready))) return SKIPPED.repeat;
    if (since) return void this.rewind(event, since, time);
    if (!kept) return void this.endSessions(event);
    if (event.imported && this.wasErased(event, time.getTime())) return "erased";
    const reason = kept.type === "summary" || kept.type === "todo" ? this.reasonNotToRetell(event, time) : undefined;
    if (reason) return reason;
    if (this.options.witness && kept.type === "exec") this.takeOverGitWork(ready);
    const isEditors = this.agentOf(event) === PERSON_AGENT && Math.abs(this.options.now().getTime() - time.getTime()) < LIVE_MS;
    const witness = this.options.witness ?? (isEditors ? "editor" : undefined);
    const reconciled = witness ? reconcile(kept, { witness, recent: this.recent, find: (section) => this.find(section) }) : { kept };
    if (!reconciled) return "seen elsewhere";
    return this.append(ready, reconciled, idHashes) ? undefined : SKIPPED.repeat;
  }

  private appendGitWork(ready: Ready, kept: CondensedEvent): void {
    const recentEvent = this.agentOf(ready.event) === PERSON_AGENT ? this.recent.add(GIT_WORK, { witnesses: ["editor"] }) : undefined;
    this.append(ready, { kept, recentEvent }, []);
  }

  /** What git did is put down to the user until a hook tells of the command that asked for it. */
  private takeOverGitWork(command: Ready): void {
    for (const recentEvent of this.recent.about(GIT_WORK)) {
      const found = recentEvent.section && this.find(recentEvent.section);
      if (found?.event.type !== "git" || !asksFor(command.event, found.event.operation)) continue;
      recentEvent.section = undefined;
      const event = { ...command.event, branch: found.branch, tokens: undefined };
      this.append({ event, time: command.time }, { kept: found.event, release: found.remove }, []);
    }
  }

  /** A reply's id comes from its words, and a second "Done." is all that shows its turn to be over. */
  private endsAnotherTurn({ event, kept }: Ready): boolean {
    if (this.options.witness !== "hook" || event.imported || !kept || !isReply(kept)) return false;
    const key = keyOf(this.agentOf(event), this.label(event.session));
    return (this.logs.get(key) ?? SessionLog.of(this.options.layout, key))?.awaitsReply ?? false;
  }

  private wasErased(event: MemoryEvent, time: number): boolean {
    if (this.withheld.hasTime(...timeSpanOf(event, time))) return true;
    if (!event.reread) return false;
    const key = keyOf(this.agentOf(event), this.label(event.session));
    const until = this.keptUntil.get(key) ?? lastKeptTime(this.options.layout, key);
    this.keptUntil.set(key, until);
    // Records tell time to the second.
    return time >= until + 1000;
  }

  /** A summary or a to-do list may tell of any moment of its session. */
  private reasonNotToRetell(event: MemoryEvent, time: Date): string | undefined {
    const { key } = this.sessionFor(event, time);
    const firstEventAt = (this.logs.get(key) ?? SessionLog.of(this.options.layout, key))?.startedAt ?? -Infinity;
    // A session that began during a pause is older than its first event.
    const [start, end] = [Math.min(firstEventAt, time.getTime()) - DAY_MS, time.getTime()];
    if (wasPaused(this.pauses, start, end)) return DURING_A_PAUSE;
    return this.withheld.hasTime(start, end) ? "erased" : undefined;
  }

  private rewind(event: MemoryEvent, since: Date, until: Date): void {
    const key = keyOf(this.agentOf(event), this.label(event.session));
    this.close(key);
    takeBackTurns(this.options.layout, key, { since, until });
  }

  private endSessions(event: MemoryEvent): void {
    const [agent, named] = [this.agentOf(event), this.label(event.session)];
    const ends = (each: OpenSession): boolean => (named ? each.session === named : each.agent === agent);
    for (const { key } of this.open.filter(ends)) {
      this.close(key);
      sealSession(this.options.layout, key);
    }
    this.open = this.open.filter((each) => !ends(each));
  }

  /** Says whether the event was new to its session. */
  private append({ event, time }: Ready, { kept, recentEvent, release }: Reconciled, idHashes: string[]): boolean {
    const joined = this.sessionFor(event, time);
    const { key, agent, session } = joined;
    const branch = this.detail(event.branch);
    const worktree = event.imported ? undefined : this.options.layout.worktree;
    const log =
      this.logs.get(key) ?? new SessionLog(this.options.layout, key, { agent, session, timestamp: localTimestamp(time), branch, worktree });
    if (event.imported && !this.logs.has(key)) log.interrupt();
    this.logs.set(key, log);
    const others = this.open.filter((each) => each.key !== key);
    const isNew = log.add(kept, time, branch ?? "", Math.max(-1, ...others.map(({ lastEventAt }) => lastEventAt)));
    if (isNew) log.note({ model: this.detail(event.model), task_id: this.detail(event.task), tokens_used: event.tokens });
    log.idHashes.push(...idHashes);
    if (recentEvent) recentEvent.section = log.latest;
    if (release) {
      log.commit();
      release();
    }
    this.open = [...others, { ...joined, record: log.record.name }];
    return isNew;
  }

  /** The open session that an event joins, or a new one. Those that were idle until then are over. */
  private sessionFor(event: MemoryEvent, time: Date): Omit<OpenSession, "record"> {
    const { sessions, now, owner } = this.options;
    const [agent, named, at] = [this.agentOf(event), this.label(event.session), time.getTime()];
    const [own, others] = [true, false].map((side) => this.open.filter((each) => (each.agent === agent) === side));
    // One agent's wrong clock must not end the others' sessions.
    this.open = [...sessions.openAt(Math.min(at, now().getTime()), others), ...sessions.openAt(at, own)];
    const joined = this.open.find(
      (each) => each.agent === agent && (named ? each.session === named : each.unnamed && each.lastEventAt - at <= sessions.idleMs),
    );
    const session = joined?.session ?? named ?? `${localDay(time)}-${shortHash(randomUUID(), 6)}`;
    const unnamed = joined?.unnamed ?? !named;
    return {
      key: keyOf(agent, session),
      agent,
      session,
      lastEventAt: Math.max(at, joined?.lastEventAt ?? 0),
      unnamed,
      owner: unnamed ? (owner ?? joined?.owner) : undefined,
    };
  }

  private close(key: string): void {
    this.logs.get(key)?.commit();
    this.logs.delete(key);
  }

  private find(section: EventPosition): FoundEvent | undefined {
    const log = this.logs.get(section.key) ?? SessionLog.of(this.options.layout, section.key);
    this.earlierLogs.set(section.key, log);
    return log?.find(section);
  }

  private agentOf(event: MemoryEvent): string {
    return this.label(event.agent) ?? PERSON_AGENT;
  }

  private label(text: string | undefined): string | undefined {
    return text?.trim() ? oneLine(this.options.redact(text), 100) : undefined;
  }

  private detail(text: string | undefined): string | undefined {
    return this.label(text && this.withheld.hideWords(this.options.redact(text)));
  }
}

function keyOf(agent: string, session: string | undefined): string {
  return contentHash(conversationKey({ agent, session }));
}
