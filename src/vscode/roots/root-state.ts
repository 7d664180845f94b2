import { PERSON_AGENT } from "../../api/names";
import { isReading, type Status } from "../../api/status";

export const NO_FOLDER = "Memory needs an open folder in which the setting memory.enabled is on.";

/** What presenters know of one workspace folder. It has neither `status` nor `failure` until the engine first answers. */
export interface RootState {
  name: string;
  /** On disk. */
  path: string;
  status?: Status;
  failure?: string;
}

/** With several folders, a path starts with its folder's name. */
export function pathIn(root: RootState, path: string, several: boolean): string {
  return several ? `${root.name}/${path}` : path;
}

/** Whether a download or an embedding run is running, and so can be stopped. */
export function canPause({ status }: RootState): boolean {
  return status?.progress !== undefined && !isReading(status.progress);
}

/** Whether vectors are still owed while nothing is at work on them. */
export function canResume({ status }: RootState): boolean {
  if (!status?.started || !status.model || status.progress) return false;
  return status.model.pending > 0;
}

export function canStart({ status }: RootState): boolean {
  return status?.started === false;
}

export function isRecording({ status }: RootState): boolean {
  return status?.capture.state === "on";
}

export function isPaused({ status }: RootState): boolean {
  return status?.capture.state === "paused";
}

export function isUnasked({ status }: RootState): boolean {
  return status?.capture.state === "unasked";
}

/** The user's, and not an agent's. */
export function hasOwnSession({ status }: RootState): boolean {
  return status?.capture.sessions.some(({ agent }) => agent === PERSON_AGENT) ?? false;
}

/** Whether recording only lacks the user's yes. */
export function canAgree({ status }: RootState): boolean {
  return status?.capture.state === "unasked" || status?.capture.state === "declined";
}
