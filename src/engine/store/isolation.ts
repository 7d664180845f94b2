import type { Settings } from "../../api/settings";

export interface IsolationServices {
  settings: Pick<Settings, "isolateBySession">;
  sessions: { current(): string | undefined };
}

/** The one session that a caller may see: its own, or else the latest open one. Empty if there is none, and nothing without isolation. */
export function sessionSeenBy(caller: string | undefined, { settings, sessions }: IsolationServices): string | undefined {
  return settings.isolateBySession ? caller?.trim() || (sessions.current() ?? "") : undefined;
}

/** `only` is from `sessionSeenBy`. With no session, notes and commits pass. Digests and insights draw on every session. */
export function passesIsolation(only: string | undefined, { session, layer }: { session?: string; layer?: string }): boolean {
  return only === undefined || (session ? isSameSession(session, only) : layer === "note" || layer === "commit");
}

/** A person may type a session's name in any case. With no name, nothing is the same session. */
export function isSameSession(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && one.toLowerCase() === other?.toLowerCase();
}

/** In any case. With no name wanted, any agent is it. */
export function isAgent(wanted?: string, label?: string): boolean {
  return !wanted || wanted.toLowerCase() === label?.toLowerCase();
}
