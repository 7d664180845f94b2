import { MemoryError } from "../platform/errors";
import type { Filters, Fix, Source, TimelineItem, TimelineRequest } from "./archive";
import type { MarkedEntry } from "./entry";

/** Where an entry is after a change that may have moved it or given it another id. */
export interface Placed {
  id: string;
  path: string;
}

/** One of the two statements of a contradiction. */
export interface Side {
  text: string;
  source: Source;
  /** Missing when its lines are gone, or already forgotten or replaced. */
  entry?: MarkedEntry;
}

export const ENTRY_ACTION_NAMES = ["confirm", "pin", "unpin", "correct", "share", "sharePersonal", "forget"] as const;
export type EntryAction = (typeof ENTRY_ACTION_NAMES)[number];

/** How every view shows them, and the opening that it offers beside them. Each icon is a codicon. */
export const ACTION_LABELS: Record<EntryAction | "open", { label: string; icon: string }> = {
  open: { label: "Open", icon: "go-to-file" },
  confirm: { label: "Confirm", icon: "check" },
  pin: { label: "Pin", icon: "pin" },
  unpin: { label: "Unpin", icon: "pinned" },
  correct: { label: "Correct", icon: "edit" },
  share: { label: "Share", icon: "repo-push" },
  sharePersonal: { label: "Use in All My Projects", icon: "person" },
  forget: { label: "Forget", icon: "eye-closed" },
};

/** Why it makes no sense for this entry. The views then leave it out, and the engine refuses a pin or a share in these words. */
function refusalOf(action: EntryAction, entry: Partial<MarkedEntry>): string | undefined {
  const { id, path, supersededBy, commit, local, personal, pinned, stale, unconfirmed } = entry;
  // The correction of a superseded entry goes to its successor.
  if (action === "forget" || action === "correct") return undefined;
  if (action === "confirm") return (stale ?? unconfirmed) ? undefined : `${id} needs no confirming.`;
  if (action === "unpin") return pinned ? undefined : `${id} is not pinned.`;
  if (supersededBy && !entry.supersededByGuess) return `${id} is superseded by ${supersededBy}. Use that one instead.`;
  if (personal)
    return action === "pin"
      ? "A personal note needs no pin: once confirmed, it comes first everywhere."
      : `${id} is a personal note. For a project to have it, remember its text there.`;
  if (action === "share" && !local) return `${path} is not a local file, so it is shared already.`;
  if (action === "pin" && commit) return "A commit cannot be pinned. Remember what it says, and pin that note.";
  return action === "pin" && pinned ? `${id} is pinned already.` : undefined;
}

export function actionsOn(entry: Partial<MarkedEntry>): EntryAction[] {
  return ENTRY_ACTION_NAMES.filter((action) => !refusalOf(action, entry));
}

/** Every action writes to the memory folder, which must not appear unasked. A personal note is elsewhere. */
export function mayActOn(entry: Pick<MarkedEntry, "personal"> | undefined, isStarted = false): boolean {
  return isStarted || entry?.personal === true;
}

export function assertAllowed(action: EntryAction, entry: MarkedEntry): void {
  const refusal = refusalOf(action, entry);
  if (refusal) throw new MemoryError("usage", refusal);
}

/** What people decide about entries. */
export interface Curation {
  /** A pinned entry opens every context, as `MEMORY.md` does. */
  pin(request: { id: string; pinned: boolean }): Promise<Placed>;
  /** Moves an inbox note into `knowledge_base/`, or saves a copy of another local entry there, where git sees it. With `personal`, copies its words to the person's own notes. */
  share(id: string, options?: { personal?: boolean }): Promise<Placed & Pick<MarkedEntry, "unconfirmed">>;
  /** Sets the checkbox that an entry starts with, outside the raw records. */
  tick(request: { id: string; done: boolean }): Promise<Placed>;
  /** What stands in an entry's place after every correction: itself, if nothing supersedes it. */
  latest(id: string): Promise<MarkedEntry>;
  /** The two statements of an entry in `contradictions.md`, the older first. */
  sides(id: string): Promise<Side[]>;
  /** The side to keep replaces the other, which is returned; `forget` with `undo` takes that back. With no side, both stand and the entry is ticked. */
  settle(request: { id: string; keep?: 0 | 1 }): Promise<Placed>;
}

export interface SessionSummary {
  id: string;
  agents: string[];
  /** ISO 8601. */
  start: string;
  end: string;
  open: boolean;
  /** The topic in its `manifest.yaml`, or else what was wanted or done. One line in which code spans are the only markup, or empty. */
  topic: string;
  /** From its `manifest.yaml`. */
  status?: string;
  commands: number;
  failures: number;
  fixes: number;
  /** Changed files. */
  files: number;
  /** Paths. */
  records: string[];
  digest?: string;
  manifest?: string;
}

/** One thing that was asked for in a session. In its texts, code spans are the only markup. */
export interface SessionRequest {
  session: string;
  /** ISO 8601. */
  time: string;
  end: string;
  /** Empty for work that no recorded message asked for. */
  title: string;
  /** How it ended, or empty. */
  outcome: string;
  /** A check that it left failing. */
  failing?: string;
  /** It ended with a commit. */
  committed: boolean;
  commands: number;
  /** Changed files. */
  files: number;
  /** None once its record has been removed. */
  steps: number;
  path: string;
  startLine: number;
}

export interface Step extends TimelineItem {
  /** A message in full. */
  said?: { role: string; markdown: string };
}

export interface LatestRequest extends Filters {
  limit: number;
}

export interface NewestEntry extends MarkedEntry {
  /** The id of the lesson that this key finding or digest's line repeats. */
  copyOf?: string;
}

/** What is counted for each day. Of the notes, only those with a date are. */
export const NO_ACTIVITY = { sessions: 0, commands: 0, failures: 0, fixes: 0, notes: 0 };
export const ACTIVITY_COUNTS = Object.keys(NO_ACTIVITY) as (keyof typeof NO_ACTIVITY)[];

/** What happened on one local day. A record that runs past midnight counts for the day it began. */
export interface ActiveDay extends Record<keyof typeof NO_ACTIVITY, number> {
  /** `YYYY-MM-DD`. */
  day: string;
}

/** The filters mean what they do in the timeline. */
export type ActivityRequest = Pick<TimelineRequest, "agent" | "file" | "session">;

/** In the period, a session must have been at work, or have touched the file if one is given. */
export type SessionFilters = ActivityRequest & Pick<TimelineRequest, "since" | "until">;

/** Lists for browsing. They take the time of reading every record's analysis, so ask only for what is on show. */
export interface Browsing {
  /** One layer down: an insight's digest entries, else the entries that its links cite. Empty for a raw record. */
  sources(id: string): Promise<MarkedEntry[]>;
  /** Newest first. */
  sessions(request?: SessionFilters & { limit?: number }): Promise<{ sessions: SessionSummary[]; total: number }>;
  /** What was asked for in these sessions, each in order. It reads their records. */
  requests(sessions: string[]): Promise<SessionRequest[]>;
  steps(request: Pick<SessionRequest, "session" | "path" | "startLine">): Promise<Step[]>;
  /** The newest entry of each of the newest files, without the project's docs. */
  newest(request: LatestRequest): Promise<NewestEntry[]>;
  /** Proven fixes, newest first. A routine one, such as a typo put right, is given only by its id. */
  fixes(request?: { limit?: number; id?: string }): Promise<{ fixes: Fix[]; total: number }>;
  /** The days on which anything happened, oldest first. */
  activity(request?: ActivityRequest): Promise<ActiveDay[]>;
  /** The names that the `agent` filter can take. */
  agents(): Promise<string[]>;
}
