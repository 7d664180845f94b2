import { SKIPPED, type Capture, type CaptureStatus, type MemoryEvent, type Observed } from "../../api/events";
import type { Settings } from "../../api/settings";
import { causeOf } from "../../platform/errors";
import { SerialQueue } from "../../platform/serial-queue";
import { gitTimes } from "../../workspace/git";
import type { Redactor } from "../redaction/redactor";
import { hasFailed } from "../shell/verdict";
import { createMemoryFolder, makeLocalFolder } from "../store/folders";
import type { Layout } from "../store/layout";
import { PathFilter } from "../store/path-filter";
import type { IndexSync } from "../sync/index-sync";
import { withCaptureLock } from "./capture-lock";
import { allowedWhile, type Consent } from "./consent";
import { GitWork } from "./git/git-work";
import { rewrittenByGit } from "./git/rewritten-files";
import { record, screen } from "./recorder";
import type { Sessions } from "./sessions";
import { noteLinesBeforePause, withholdPausedLines, withholdUnsaved } from "./withheld/paused-work";

interface CaptureServices {
  layout: Layout;
  settings: Settings;
  consent: Consent;
  sessions: Sessions;
  indexSync: IndexSync;
  redact: Redactor;
  now: () => Date;
  background: boolean;
}

export interface CaptureCalls extends Capture {
  captureStatus: () => CaptureStatus;
  endOwnSessions: () => Promise<boolean>;
}

export function createCapture(services: CaptureServices, onSessionEnd: () => Promise<unknown> | void): CaptureCalls {
  const { consent, layout, sessions, settings, indexSync, background } = services;
  /** Why the last write failed. */
  let failure: string | undefined;
  const status = (): CaptureStatus => ({
    state: consent.state(),
    sessions: sessions
      .open()
      .map(({ agent, session, record }) => ({ agent, session, path: `${layout.pathOf(layout.localDir("raw"))}/${record}` })),
    ...(failure && { failure }),
  });
  // Events must reach the record in the order of their calls.
  const queue = new SerialQueue();

  async function observe(events: MemoryEvent[]): Promise<Observed> {
    const state = consent.state();
    const allowed = allowedWhile(state, events);
    const refused = events.length - allowed.length;
    const reasons = refused > 0 ? { [state === "paused" ? SKIPPED.paused : SKIPPED.off]: refused } : {};
    // With no events, it is a look at what git has done.
    if (allowed.length === 0 && (state !== "on" || events.length > 0)) return { recorded: 0, skipped: refused, reasons, errors: [] };
    const { ended, ...observed } = await record(allowed, {
      ...services,
      owner: background ? process.pid : undefined,
    }).catch((error: unknown) => {
      failure = causeOf(error).replace(/\.$/, "");
      indexSync.touch();
      throw error;
    });
    if (observed.recorded > 0) failure = undefined;
    indexSync.touch();
    if (ended > 0) await onSessionEnd();
    return state === "on" ? observed : { recorded: 0, skipped: events.length, reasons: { [SKIPPED.paused]: events.length }, errors: [] };
  }

  return {
    captureStatus: status,
    observe: (events) => queue.take(() => observe(events)),
    screen: (events) => screen(events, services),
    withholdUnsaved: (texts) => queue.take(() => withholdUnsaved(texts, services)),
    async setRecording(change) {
      const [wasOn, askedAt] = [consent.state() === "on", Date.now()];
      const agrees = change === "agree" || change === "resume";
      if (agrees && settings.enableObservations && !layout.isStarted) createMemoryFolder(layout);
      if (change === "resume") await withholdPausedLines(services);
      consent.change(
        { agree: { agreed: true }, decline: { agreed: false }, pause: { paused: true }, resume: { agreed: true, paused: false } }[change],
        services.now(),
      );
      if (!wasOn && consent.state() === "on" && gitTimes(layout.workspace)) {
        await withCaptureLock(layout, () => GitWork.forget(layout));
        await queue.take(() => record([], services));
      }
      // Without it, more is withheld at the end. That is no reason to fail a pause.
      if (change === "pause" && wasOn) await noteLinesBeforePause(services, askedAt).catch(() => {});
      return status();
    },
    bookmarksFile() {
      makeLocalFolder(layout);
      return Promise.resolve(layout.localFile("imports.json"));
    },
    recordable: (paths) => Promise.resolve(new PathFilter(layout, settings["capture.exclude"]).recordable(paths)),
    hasFailed: (run) => Promise.resolve(hasFailed(run)),
    rewrittenByGit: async (files) => (consent.state() === "on" ? rewrittenByGit(files, layout) : []),
    async endOwnSessions() {
      await queue.idle();
      const isOwn = ({ owner }: { owner?: number }): boolean => owner === process.pid;
      if (!sessions.listed().some(isOwn)) return false;
      await withCaptureLock(layout, () => sessions.save(sessions.listed().filter((session) => !isOwn(session))));
      return true;
    },
  };
}
