import type { MomentRequest } from "../api/delivery";
import type { ExecEvent, MemoryEvent, Observed, RecordingState } from "../api/events";
import { MemoryError } from "../platform/errors";
import { openBasics } from "./basics";
import { allowedWhile } from "./capture/consent";
import type { EventSource } from "./capture/recent-events";
import { record } from "./capture/recorder";
import type { EngineCalls } from "./delivery/notes-in-time";
import { redactorFor } from "./redaction/redactor";
import { hasFailed } from "./shell/verdict";
import { realWorkspace } from "./store/layout";
import { loadSettings } from "./store/settings-files";

export type { EngineCalls };

export interface Recording {
  workspace: string;
  state: RecordingState;
  hasMemory: boolean;
  /** To memory here, though recording may be paused or turned off. */
  hasAgreed: boolean;
  wantsDigest(): Promise<boolean>;
  /** Records nothing unless recording is on. */
  observe(events: MemoryEvent[], witness: EventSource): Promise<Pick<Observed, "recorded" | "reasons">>;
  hasFailed(event: ExecEvent): boolean;
  /** What the agent is to be told at this moment, with a receipt. Nothing until the person has agreed for this clone. */
  give(request: MomentRequest, engine: () => Promise<EngineCalls>, onTrouble?: (error: unknown) => void): Promise<string>;
}

/** What an agent is told where there is no memory, or none that the person has agreed to. It writes nothing. */
export async function givePersonal(workspace: string, request: MomentRequest): Promise<string> {
  const { settings, trusted } = await loadSettings(realWorkspace(workspace));
  if (!settings.enabled) return "";
  return (await import("./delivery/personal")).personalBriefing(request, settings, redactorFor(trusted)).text;
}

/** The way in for a hook, which must start fast: capture, with no index and no model. Gives nothing where there is no memory, unless one `isExpected`. */
export async function openRecording(options: {
  workspace: string;
  /** In ISO form, since a hook has no parser of dates. */
  now?: string;
  isExpected?: (workspace: string) => boolean;
}): Promise<Recording | undefined> {
  const basics = await openBasics(options.workspace, options.now === undefined ? undefined : new Date(options.now));
  if ("turnedOffIn" in basics) return undefined;
  const { layout, consent } = basics;
  const { workspace } = layout;
  const state = consent.state();
  const hasMemory = state === "on" || layout.isStarted;
  if (!hasMemory && !(state === "unasked" && options.isExpected?.(workspace))) return undefined;
  const hasAgreed = consent.hasAgreed();

  return {
    workspace,
    state,
    hasMemory,
    hasAgreed,
    wantsDigest: async () => (await import("./digest/due")).isDigestDue(basics, { toLearn: true }),
    async observe(events, witness) {
      const { recorded, reasons, errors } = await record(allowedWhile(state, events), { ...basics, witness });
      if (errors.length > 0) throw new MemoryError("usage", errors[0].message);
      return { recorded, reasons };
    },
    hasFailed,
    async give(request, engine, onTrouble = () => {}) {
      return hasAgreed ? (await import("./delivery/give")).give(request, { ...basics, engine, onTrouble }) : "";
    },
  };
}
