import { join } from "node:path";
import type { MemoryEvent, RecordingState } from "../core/events";
import type { Settings } from "../core/settings";
import { consentDir } from "../core/user-paths";
import { readJson, writeJson } from "../store/json-file";
import { contentHash } from "../text/hashes";

interface Answer {
  workspace: string;
  agreed?: boolean;
  paused?: boolean;
  /** When each pause began, and ended. */
  pauses?: [number, number?][];
}

/** This user's answer for this clone. It lives in their own configuration, where every door sees it and no repository can put one. */
export class Consent {
  readonly file: string;

  constructor(
    private readonly workspace: string,
    private readonly settings: Pick<Settings, "enableObservations">,
  ) {
    this.file = join(consentDir(), `${contentHash(workspace)}.json`);
  }

  state(): RecordingState {
    const { agreed, paused } = readJson<Answer>(this.file) ?? {};
    if (!this.settings.enableObservations) return "off";
    return paused ? "paused" : agreed === undefined ? "unasked" : agreed ? "on" : "declined";
  }

  /** What was done during a pause must not come in later from a transcript. */
  pauses(): [number, number?][] {
    const pauses = readJson<Answer>(this.file)?.pauses;
    return Array.isArray(pauses) ? pauses : [];
  }

  change(change: Pick<Answer, "agreed" | "paused">, time: Date): void {
    const before = readJson<Answer>(this.file);
    const after = { ...before, workspace: this.workspace, ...change };
    if (after.paused && !before?.paused) after.pauses = [...this.pauses(), [time.getTime()]];
    if (!after.paused && before?.paused) after.pauses = this.pauses().map(([from, until]) => [from, until ?? time.getTime()]);
    // An agreement that changes nothing must not race with someone's pause.
    if (JSON.stringify(before) !== JSON.stringify(after)) writeJson(this.file, after, { durable: true });
  }
}

/** A session may still end during a pause. */
export function allowedWhile(state: RecordingState, events: MemoryEvent[]): MemoryEvent[] {
  return state === "on" ? events : state === "paused" ? events.filter((event) => event?.type === "session_end") : [];
}
