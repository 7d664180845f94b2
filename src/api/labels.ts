import { localClock, localDay } from "../platform/local-time";
import { count, oneLine } from "../platform/strings";
import type { TimelineItem } from "./archive";
import type { ChatUsage } from "./chat-model";
import type { SessionSummary } from "./curation";
import type { Entry, Layer, Marks } from "./entry";
import { SKIPPED, type CaptureStatus, type Observed, type RecordingState } from "./events";
import type { Hit, Mode } from "./search";
import type { Progress } from "./status";

/** Each icon is a codicon. */
export const LAYER_LABELS: Record<Layer, { one: string; many: string; icon: string; meaning: string }> = {
  note: { one: "Note", many: "Notes", icon: "note", meaning: "Notes that people write" },
  insights: { one: "Insight", many: "Insights", icon: "lightbulb", meaning: "Findings and open questions" },
  digest: { one: "Digest", many: "Digests", icon: "list-flat", meaning: "Summaries" },
  raw: { one: "Raw record", many: "Raw records", icon: "output", meaning: "Commands, edits and messages" },
  commit: { one: "Commit", many: "Commits", icon: "git-commit", meaning: "Commit messages" },
};

/** The periods that a search offers, by the `since` that the engine reads. */
export const RECENT_PERIODS = { today: "Today", "7d": "Last 7 days", "30d": "Last 30 days", "365d": "Last 12 months" };

export const MODE_NAMES: Record<Mode, string> = {
  hybrid: "by keyword and meaning",
  keyword: "by keyword only",
  markdown: "straight from the Markdown",
};

export const PHASE_NAMES: Record<Progress["phase"], string> = {
  reading: "reading notes",
  commits: "reading commits",
  downloading: "downloading model",
  preparing: "preparing model",
  embedding: "indexing",
  organising: "building the profile",
  learning: "learning",
};

export const SECRET_MASKED = "A secret in it was masked.";

/** Each follows "Recording is". A front end goes on to say how to change it. */
export const RECORDING_STATES: Record<RecordingState, string> = {
  on: "on",
  paused: "paused",
  unasked: "not started",
  declined: "declined for this clone",
  off: "turned off by the setting memory.enableObservations",
};

export function describeRecording({ state, sessions }: CaptureStatus): string {
  return `${RECORDING_STATES[state]}${sessions.length > 0 ? `, with ${count(sessions.length, "open session")}` : ""}`;
}

/** The state that kept events out, if one did. Their reasons do not tell the last three apart. */
export function stateThatRefused({ reasons }: Pick<Observed, "reasons">): string | undefined {
  if (reasons[SKIPPED.paused]) return RECORDING_STATES.paused;
  return reasons[SKIPPED.off] ? `not agreed to here, or ${RECORDING_STATES.off}` : undefined;
}

export function describeSpending({ tokensToday, dailyTokenLimit, callsToday }: ChatUsage): string {
  return `${tokensToday.toLocaleString("en")} of ${count(dailyTokenLimit, "token")} today, in ${count(callsToday, "call")}`;
}

/** Short facts side by side, leaving out those that are missing. */
export function factsLine(facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}

/** `2026-02-11`, or empty for a note that gives no date. */
export function dayOf({ timestamp, undated }: Pick<Entry, "timestamp" | "undated">): string {
  return undated ? "" : localDay(new Date(timestamp));
}

/** `14:05`, on the user's clock. */
export function minuteOf(time: Date | string): string {
  return localClock(new Date(time)).slice(0, 5);
}

/** Empty for a note, since many have a day and no time. */
export function minuteOfItem({ kind, time }: Pick<TimelineItem, "kind" | "time">): string {
  return kind === "note" ? "" : minuteOf(time);
}

/** A line of a timeline, which opens with its time of day. */
export function timedLine(date: Date, text: string): string {
  return `${minuteOf(date)}, ${text}`;
}

/** The bullet of such a line, without that time. */
export function untimed(bullet: string): string {
  return bullet.replace(/^- \d\d:\d\d, /, "- ");
}

/** `2026-02-11 14:05`. A manifest may give a day and no time. */
export function startOfSession({ start }: Pick<SessionSummary, "start">): string {
  const date = new Date(start);
  return localClock(date) === "00:00:00" ? localDay(date) : `${localDay(date)} ${minuteOf(date)}`;
}

/** Code spans are its only markup. An id means something to a reader only where a manifest gives it. */
export function sessionTitle(session: Pick<SessionSummary, "id" | "topic" | "agents" | "start">): string {
  const { id, topic, agents } = session;
  return topic || (agents.length > 0 ? `Session of ${agents.join(", ")}, ${startOfSession(session)}` : id);
}

/** What opening a session shows. */
export function fileOfSession({ digest, records, manifest }: SessionSummary): string | undefined {
  return digest ?? records.at(0) ?? manifest;
}

/** Why an entry may not hold. The gravest comes first, for a view that has room for only one. Each icon is a codicon. */
const DOUBTS = [
  { name: "superseded", field: "supersededBy", icon: "archive" },
  { name: "reverted", field: "revertedBy", icon: "discard" },
  { name: "retired", field: "retired", icon: "history" },
  { name: "disputed", field: "disputedBy", icon: "git-compare" },
  { name: "stale", field: "stale", icon: "warning" },
] as const;

const MARKS = [
  ...DOUBTS,
  { name: "pinned", field: "pinned", icon: "pinned" },
  { name: "team", field: "team", icon: "organization" },
  { name: "unconfirmed", field: "unconfirmed", icon: "unverified" },
  { name: "personal", field: "personal", icon: "person" },
] as const;

export type Mark = (typeof MARKS)[number];

/** For an item that stands for the entry. */
export function marksOn(entry: Marks): Marks {
  const fields = [...MARKS.map(({ field }) => field), "staleReason"] as const;
  return Object.fromEntries(fields.flatMap((field) => (entry[field] ? [[field, entry[field]]] : [])));
}

export function markNames(entry: Marks): Mark["name"][] {
  return MARKS.filter(({ field }) => entry[field]).map(({ name }) => name);
}

export function markIcon(entry: Marks): Mark["icon"] | undefined {
  return MARKS.find(({ field }) => entry[field])?.icon;
}

/** A mark's name, and for a stale entry the reason too. */
export function withReason(name: Mark["name"], { staleReason }: Marks): string {
  return name === "stale" && staleReason ? `${name}: ${oneLine(staleReason, 200).replace(/\.$/, "")}` : name;
}

/** For a reader with little room. */
export function doubtNames(entry: Marks): Mark["name"][] {
  return DOUBTS.filter(({ field }) => entry[field]).map(({ name }) => name);
}

export function isInDoubt(entry: Marks): boolean {
  return doubtNames(entry).length > 0;
}

/** For a reader who can follow an id. */
export function doubtsOn(entry: Marks, idPrefix = ""): string[] {
  return DOUBTS.flatMap(({ name, field }) => {
    const by = entry[field];
    if (!by || (name === "retired" && entry.supersededBy)) return [];
    return by === true ? withReason(name, entry) : `${name} by ${idPrefix}${by}`;
  });
}

/** The same, and whether it is not this project's or this clone's. */
export function cautionsOn(entry: Marks, idPrefix = ""): string[] {
  const { team, personal, unconfirmed } = entry;
  return [
    ...doubtsOn(entry, idPrefix),
    ...(team ? ["team"] : []),
    ...(personal ? [unconfirmed ? "personal, unconfirmed" : "personal"] : []),
  ];
}

/** For a hit that is no close answer to the query. Standing context is not meant to be one, so it is never called weak. */
export function matchLabel({ standing, weak }: Pick<Hit, "standing" | "weak">): string | undefined {
  return standing ? "standing context" : weak && "weak match";
}

/** How a model is shown the marks on a text. */
export function tagged(marks: string[], text: string): string {
  return [...marks.map((mark) => `[${mark}]`), text].join(" ");
}

const NOUNS = { sessions: "session", commands: "command", failures: "failure", fixes: "fix", files: "file", notes: "note" };

/** "3 commands, 1 fix", leaving out what there is none of. */
export function countsLabel(counts: Partial<Record<keyof typeof NOUNS, number>>): string {
  return Object.entries(NOUNS)
    .flatMap(([many, one]) => {
      const amount = counts[many as keyof typeof NOUNS];
      return amount ? count(amount, one, many) : [];
    })
    .join(", ");
}
