import { setTimeout as sleep } from "node:timers/promises";
import type { Capture, MemoryEvent, Observed, RecordingState } from "../../api/events";
import { SerialQueue } from "../../platform/serial-queue";
import { consentStamp } from "../../platform/user-paths";
import { gitTimes } from "../../workspace/git";
import type { Recordable } from "../../workspace/list-files";
import { changeEvents, MOST_SINGLE_CHANGES, type Timed } from "./files/change-events";
import { findChanges, type Touch } from "./files/find-changes";
import { KnownFiles } from "./files/known-files";
import { withoutGitWork } from "./files/without-git-work";

export interface FolderRecorderOptions {
  folder: string;
  recordable: Recordable;
  rewrittenByGit: Capture["rewrittenByGit"];
  /** Asks the engine when `fresh`. Gives nothing while the engine is away. */
  state: (fresh: boolean) => Promise<RecordingState | undefined>;
  /** The text of editors with unsaved changes, by path. An untitled one has an empty path. */
  unsaved: () => [path: string, text: string][];
  withhold: Capture["withholdUnsaved"];
  emit: (events: MemoryEvent[]) => Promise<Observed>;
  onFailure: (error: unknown) => void;
}

const BURST = { quietMs: 1500, longestMs: 30_000 };
/** The file watcher reports a write a little after it happened. */
const WATCHER_LAG_MS = 400;

/** Puts what happens in one folder in order, and sends it on. It reads no file while recording is not on. */
export class FolderRecorder {
  /** When a change to a file was last sent. */
  editedAt = 0;
  private readonly known: KnownFiles;
  private touches = new Map<string, Touch>();
  private burst?: { timer: NodeJS.Timeout; startedAt: number; touchedAt: number };
  private readonly turns = new SerialQueue();
  private consent = { on: false, stamp: NaN, checkedAt: 0, since: 0 };
  private pausedAt?: number;
  private sentAt = 0;
  /** The times of git's own files when the engine last looked at them. */
  private gitStamp?: string;
  private withheld = new Set<string>();

  constructor(private readonly options: FolderRecorderOptions) {
    this.known = new KnownFiles(options.folder, options.recordable);
  }

  /** A hint that saves work. The engine decides. */
  get mayRecord(): boolean {
    return this.consent.on || (this.consent.stamp !== consentStamp() && this.pausedAt !== undefined);
  }

  /** Follows a change of the recording state, and git, which may commit or switch without touching a file. */
  look(): Promise<void> {
    return this.quietly(async () => {
      await this.checkConsent();
      if (this.consent.on && !this.burst && gitStamp(this.options.folder) !== this.gitStamp) this.extendBurst();
    });
  }

  touch(path: string, touch: Omit<Touch, "at"> = {}): void {
    if (!this.consent.on) return;
    const [now, earlier] = [Date.now(), this.touches.get(path)];
    this.touches.set(path, { at: now, created: earlier ? earlier.created : touch.created, from: touch.from ?? earlier?.from });
    this.extendBurst();
  }

  opened(path: string): void {
    void this.quietly(async () => {
      await this.checkConsent();
      if (this.consent.on && !this.touches.has(path)) await this.known.read(path);
    });
  }

  /** Sends the changes to files that are still waiting, and whatever was queued before. */
  flush(): Promise<void> {
    return this.quietly(() => this.settle([]));
  }

  /** Sends an event in its place among the changes to files. It is dropped if its text, which dates from `since`, spans a pause: the engine sees only its time. */
  add(event: MemoryEvent, at: number, since = at): Promise<void> {
    const caughtUp = sleep(WATCHER_LAG_MS);
    return this.quietly(async () => {
      await caughtUp;
      // A checkout is still being reported when its command ends, and should stay one change.
      while (this.isFlooded()) await sleep(WATCHER_LAG_MS);
      await this.settle([{ event, at, since }]);
    });
  }

  private async settle(others: (Timed<MemoryEvent> & { since: number })[]): Promise<void> {
    await this.checkConsent();
    const { touches, consent } = this;
    this.dropTouches();
    if (!consent.on) return;
    const stamp = gitStamp(this.options.folder);
    const changes = touches.size > 0 ? await this.editsIn(touches) : [];
    // A pause may have come and gone while the files were read.
    await this.checkConsent();
    if (this.consent !== consent) return;
    const timed = [...changes, ...others.filter(({ since }) => since >= consent.since)].sort((one, other) => one.at - other.at);
    if (changes.length > 0) this.editedAt = Date.now();
    // A long command takes its place after what was sent while it ran.
    const events = timed.map(({ at, event }) => ({
      ...event,
      time: new Date((this.sentAt = Math.min(Math.max(at, this.sentAt, consent.since), Date.now()))).toISOString(),
    }));
    // The engine looks at git with each batch, be it empty.
    if (events.length > 0 || stamp !== this.gitStamp) await this.options.emit(events);
    this.gitStamp = stamp;
  }

  private async editsIn(touches: Map<string, Touch>): Promise<Timed<MemoryEvent>[]> {
    const changes = await findChanges(touches, this.known);
    const files = changes.map(({ path, old, now }) => ({ path, seenAt: old?.seenAt ?? this.consent.since, changedAt: now?.changedAt }));
    const rewrites = files.length > 0 ? await this.options.rewrittenByGit(files) : [];
    const { own, earlier } = await withoutGitWork(changes, rewrites, this.known);
    if (rewrites.length > 0) this.editedAt = Date.now();
    return [...earlier, ...(await changeEvents(own, this.known))];
  }

  private async checkConsent(): Promise<void> {
    const [before, stamp, checkedAt] = [this.consent, consentStamp(), Date.now()];
    const state = await this.options.state(stamp !== before.stamp);
    // While the engine is away, a change that cannot be read is taken for a pause.
    if (!state && stamp === before.stamp) return;
    if (state === "paused" && !before.on) this.pausedAt ??= stamp;
    // At each look, since the window may be gone before the pause ends.
    if (state === "paused") await this.withholdUnsaved(checkedAt);
    const on = state === "on";
    if (on === before.on && stamp === before.stamp) return void (before.checkedAt = checkedAt);
    this.dropTouches();
    if (before.on) this.pausedAt ??= before.checkedAt;
    this.consent = { on, stamp, checkedAt, since: stamp === before.stamp ? checkedAt : Math.min(stamp, checkedAt) };
    if (!on) return;
    try {
      if (this.pausedAt !== undefined) await this.withholdUnsaved(this.pausedAt);
      this.withheld.clear();
      // In a window that has just opened, the yes may be months old.
      const late = await this.known.survey(Number.isNaN(before.stamp) ? checkedAt : this.consent.since);
      for (const path of late) this.touch(path);
      this.pausedAt = undefined;
    } catch (error) {
      // The known texts may date from before the pause, so nothing is compared with them until a survey succeeds.
      this.consent.on = false;
      throw error;
    }
  }

  private async withholdUnsaved(since: number): Promise<void> {
    const unsaved = this.options.unsaved();
    const fresh = unsaved.filter(([, text]) => !this.withheld.has(text));
    if (fresh.length > 0) await this.options.withhold(fresh.map(([path, text]) => ({ path, text, since })));
    this.withheld = new Set(unsaved.map(([, text]) => text));
  }

  private extendBurst(): void {
    const now = Date.now();
    this.burst ??= { timer: setTimeout(() => void this.flush(), BURST.quietMs), startedAt: now, touchedAt: now };
    this.burst.touchedAt = now;
    if (now - this.burst.startedAt < BURST.longestMs) this.burst.timer.refresh();
  }

  private isFlooded(): boolean {
    const { burst } = this;
    if (!burst || this.touches.size <= MOST_SINGLE_CHANGES) return false;
    return Date.now() - burst.touchedAt < BURST.quietMs && Date.now() - burst.startedAt < BURST.longestMs;
  }

  private dropTouches(): void {
    clearTimeout(this.burst?.timer);
    this.burst = undefined;
    this.touches = new Map();
  }

  private quietly(step: () => Promise<void>): Promise<void> {
    return this.turns.take(step).catch(this.options.onFailure);
  }
}

function gitStamp(folder: string): string | undefined {
  return JSON.stringify(gitTimes(folder));
}
