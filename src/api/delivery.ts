import type { Source } from "./archive";
import type { PlaybookSection } from "./context-text";
import type { Layer } from "./entry";

/** The moments at which memory speaks unasked. Each has a setting, `memory.give.NAME`. */
export const MOMENTS = {
  start: "Session start",
  subagent: "Subagent start",
  prompt: "Prompt",
  file: "File",
  command: "Command",
  failure: "Failure",
} as const;
export type Moment = keyof typeof MOMENTS;

/** A reader begins here, and is given the playbook. */
export function isStart(moment: string | undefined): moment is "start" | "subagent" {
  return moment === "start" || moment === "subagent";
}

/** How much a host passes on to its model whole. */
export interface Room {
  most: number;
  unit: "characters" | "bytes";
}

export const USUAL_ROOM: Room = { most: 9500, unit: "characters" };

export function sizeIn({ unit }: Pick<Room, "unit">, text: string): number {
  return unit === "bytes" ? new TextEncoder().encode(text).length : text.length;
}

export interface Reader {
  agent?: string;
  session?: string;
  /** It shares its parent's session, and has been told nothing of it. */
  subagent?: string;
}

export function describeReader({ agent = "an agent", subagent }: Reader): string {
  return subagent ? `a subagent of ${agent}` : agent;
}

export interface MomentRequest extends Reader {
  moment: Moment;
  /** The prompt, the command line, or what a failed command printed. */
  text?: string;
  /** The line of the command that failed. */
  command?: string;
  /** Those that are read or edited: absolute, or relative to the workspace. */
  files?: string[];
  /** Where the agent is working. */
  cwd?: string;
  /** The session has lost what it did and was told, as after a compaction. */
  hasLostContext?: boolean;
  /** The person had it forget, to start afresh. */
  wasCleared?: boolean;
  room?: Room;
}

export const HANDOVER_ID = "handover";

/** It holds no text, so that erasing has nothing to find in a receipt. */
export interface GivenItem {
  /** An entry's or a fix's id, or `handover`. */
  id: string;
  /** `PATH:LINE` in a record, for what is not an entry of its own. */
  source?: string;
  /** In a receipt, four characters of a hash of what stood there, since an erasure moves the lines up. */
  check?: string;
}

export interface Given {
  /** Empty for silence. */
  text: string;
  items: GivenItem[];
}

export interface Preview extends Given {
  /** Why hooks are silent here, whatever memory holds. */
  reason?: string;
}

export interface Receipt extends Reader {
  time: string;
  moment: Moment;
  characters: number;
  hasLostContext?: boolean;
  wasCleared?: boolean;
  items: GivenItem[];
}

export function occasionOf({ moment, hasLostContext, wasCleared }: Pick<Receipt, "moment" | "hasLostContext" | "wasCleared">): string {
  return moment === "start" && hasLostContext && !wasCleared ? "After compaction" : MOMENTS[moment];
}

export interface ShownReceipt extends Receipt {
  /** With each one's words and place as they are now. Both are missing once it is gone. */
  items: (GivenItem & { text?: string; path?: string; line?: number })[];
}

/** A lesson or note as a hook gives it, with what calls it up. */
export interface PreparedNote {
  id: string;
  /** Masked, and short. */
  text: string;
  /** Its bare words, where `text` says more or less. */
  words?: string;
  /** Missing for a note that is given only at its triggers. */
  section?: PlaybookSection;
  session?: string;
  /** Missing for a note. */
  layer?: Layer;
  /** Paths, folders or globs. */
  files?: string[];
  /** The first words of each, spelled one way. */
  commands?: string[][];
  /** Its lines that may quote an error. */
  errors?: string[];
  /** The folders of a monorepo's packages, if all its files are in them. */
  packages?: string[];
  /** The id of the entry that says otherwise. */
  disputedBy?: string;
}

/** The agent that will read it, and its session, whose own work is left out. */
export interface HandoverRequest extends Pick<Reader, "agent" | "session"> {
  /** Leaves out the heading, for a view that has its own. */
  untitled?: boolean;
}

/** Where work stopped. All but `text` is missing when that is empty. */
export interface Handover {
  text: string;
  agent?: string;
  session?: string;
  branch?: string;
  /** Of the session's last event. */
  time?: string;
  finished?: boolean;
  /** The request in its record. */
  source?: Source;
}

export const NO_HANDOVER = "No recorded work to hand over.";

export interface Delivery {
  /** What a session's start is told of the last one, but however old that is, and from another branch if this one has none. */
  handover(request?: HandoverRequest): Promise<Handover>;
  /** For a hook that finds its notes out of date. With `digest`, the rules that were said since the last one count too. */
  prepareNotes(request?: { digest?: boolean }): Promise<PreparedNote[]>;
  /** What a hook would give at this moment. Nothing is logged. */
  preview(request: MomentRequest): Promise<Preview>;
  /** What hooks have given, newest first. */
  given(request?: { limit?: number; session?: string }): Promise<ShownReceipt[]>;
}
