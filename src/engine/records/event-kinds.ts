import type { Source } from "../../api/archive";
import type { EventType } from "../../api/events";
import { gitActionOf } from "../shell/git-command";
import { invocationsOf } from "../shell/invocation";
import { bulk } from "./events/bulk";
import type { EventKind } from "./events/event-kind";
import { exec } from "./events/exec";
import { file } from "./events/file";
import { git } from "./events/git";
import { message } from "./events/message";
import { summary } from "./events/summary";
import { todo } from "./events/todo";
import { tool } from "./events/tool";

/** capture/condense-event.ts condenses these, since what is kept of them depends on the workspace's paths and settings. */
const CONDENSED_BY_CAPTURE = { exec, file, bulk, tool };
export const SELF_CONDENSING = { message, todo, summary, git };

/** How each kind of event is checked, written, read and shown, and which of its fields are screened and erased. */
export const EVENT_KINDS = { ...CONDENSED_BY_CAPTURE, ...SELF_CONDENSING } satisfies Record<EventType, unknown>;

/** What is kept of an event: masked and cut to size, with paths relative to the workspace. */
export type CondensedEvent = Parameters<(typeof EVENT_KINDS)[EventType]["write"]>[0];

/** An event as read back from a raw record. */
export type RecordedEvent<Type extends EventType = EventType> = Extract<CondensedEvent, { type: Type }> & {
  /** Milliseconds, to the second. */
  time: number;
  agent: string;
  session: string;
  /** Missing where it is not known. */
  branch?: string;
  source: Source;
};

/** As much of an event as its heading tells. */
export type Titled = Partial<CondensedEvent> & { type: EventType };

/** What each heading says of the event under it. */
export const EVENT_HEADINGS = new Map<string, Titled>(
  (Object.keys(EVENT_KINDS) as EventType[]).flatMap((type) =>
    Object.entries(kindOf({ type }).headings).map(([heading, facts]) => [heading, { type, ...facts }] as const),
  ),
);

/** Two reports of one thing come at most this far apart. */
export const TWIN_REPORT_MS = 15_000;

export function kindOf({ type }: { type: EventType }): EventKind<CondensedEvent> {
  return EVENT_KINDS[type] as EventKind<CondensedEvent>;
}

/** An event's free text, by field. */
export function textsOf(event: CondensedEvent): [field: string, text: string][] {
  return kindOf(event).texts.map((field) => [field, event[field]]);
}

export type Said<Role> = { type: "message"; role: Role };

/** The person's word to an agent. A question put to memory is none. */
export function isRequest<Event extends Titled>(event: Event): event is Event & Said<"user"> {
  return event.type === "message" && event.role === "user" && !event.recalled;
}

export function isReply<Event extends Titled>(event: Event): event is Event & Said<"assistant"> {
  return event.type === "message" && event.role === "assistant" && !event.recalled;
}

/** It leaves its turn unanswered until the next reply. A step of git's does not, since it is often the person's. */
export function awaitsReply(event: Titled): boolean {
  return isRequest(event) || (kindOf(event).isStep && event.type !== "git");
}

export function isEdit(event: { type: EventType }): boolean {
  return kindOf(event).isEdit === true;
}

/** A command that ran before it may turn out otherwise after it. */
export function changesFiles(event: CondensedEvent): boolean {
  return isEdit(event) || kindOf(event).movesFiles?.(event) === true;
}

export function isCommitEvent(event: RecordedEvent): boolean {
  if (event.type !== "exec") return event.type === "git" && event.operation === "commit";
  if (event.verdict === "failed" || !event.command.includes("commit")) return false;
  return invocationsOf(event.command).some((part) => gitActionOf(part)?.does === "commit");
}

/** The subjects of the commits that git told of. A command alone does not show one. */
export function commitSubjects(events: RecordedEvent[]): string[] {
  return events.flatMap((event) => (event.type === "git" && isCommitEvent(event) && event.message) || []);
}

/** The paths that were edited, each once, in order. */
export function filesEditedIn(events: RecordedEvent[]): string[] {
  return [...new Set(events.flatMap((event) => (event.type === "file" ? event.path : [])))];
}

/** They hold a commit, and no edit after it. */
export function endsCommitted(events: RecordedEvent[]): boolean {
  return events.findLastIndex(isCommitEvent) > events.findLastIndex(isEdit);
}
