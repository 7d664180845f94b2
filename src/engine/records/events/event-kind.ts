import type { TimelineItem } from "../../../api/archive";
import type { Role } from "../../../api/entry";
import type { CommonFields, EventsByKind, EventType } from "../../../api/events";
import { fenced } from "../../../platform/markdown";

export type FieldType = "text" | "number" | "boolean" | "texts" | "anything";

/** A row for each field of an event, since one with no row is dropped. The name of a required one ends in `!`. */
export type FieldsOf<Given> = {
  [Name in keyof Given & string as object extends Pick<Given, Name> ? Name : `${Name}!`]-?: FieldType;
};

/** What is under an event's heading: its first line outside code, that line's code spans, and the code blocks by language. */
export interface Body {
  line: string;
  spans: string[];
  code: Partial<Record<string, string>>;
}

interface CondenseTools {
  /** Masks a text, which `shorten` may then cut. */
  clean: (text?: string) => string;
  shorten: (text: string, longest: number) => string;
  /** Those of these paths that are not ignored, excluded or secret, relative to the workspace. */
  recordable: (paths: string[]) => string[];
}

/** All that the engine knows of one kind of event. `Event` is what is kept of it, and `Titled` the fields that its heading gives. */
export interface EventKind<Event, Titled extends keyof Event = never> {
  /** The `type`s that callers send, each with its fields, as in `FieldsOf`. */
  inputs: Record<string, Record<string, FieldType>>;
  role: Role;
  /** Something was done, and not only said or planned. Only steps count in tasks, fixes and the hand-over. */
  isStep: boolean;
  /** Someone changed files, which leaves work to commit. */
  isEdit?: true;
  /** Whether it put other contents in the working tree, though it is no edit. */
  movesFiles?(event: Event): boolean;
  headings: Record<string, Pick<Event, Titled>>;
  /** The fields that hold free text. Withheld lines are taken out of them, and erasing withholds what they held. */
  texts: (keyof Event)[];
  /** The heading, then the blocks. Whatever a user wrote must be in code. */
  write(event: Event): string[];
  read(body: Body): Omit<Event, Titled | "type"> | undefined;
  /** `files` are those that it changed. It also concerns any file that `mentions` names. */
  timeline(event: Event, agent: string): { kind: TimelineItem["kind"]; text: string; files?: string[]; mentions?: string[] };
}

export interface SelfCondensingKind<Event extends { type: EventType }, Titled extends keyof Event = never> extends EventKind<
  Event,
  Titled
> {
  inputs: Record<Event["type"], FieldsOf<Omit<EventsByKind[Event["type"]], keyof CommonFields | "type">>>;
  /** A string is the reason to record nothing. */
  condense(given: EventsByKind[Event["type"]], tools: CondenseTools): Event | string;
}

/** The first heading that is true of an event. */
export function headingFor<Facts extends object>(headings: Record<string, Facts>, event: NoInfer<Facts>): string {
  const fits = (facts: Facts): boolean => (Object.keys(facts) as (keyof Facts)[]).every((key) => facts[key] === event[key]);
  return Object.keys(headings).find((heading) => fits(headings[heading])) as string;
}

export function codeBlock(text: string, language: string): string {
  return text && fenced(text, language);
}
