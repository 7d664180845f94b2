import type { MarkedEntry } from "./entry";
import type { LineRange } from "./why";

/** The code that a note is about. */
export interface CodePlace extends LineRange {
  file: string;
  /** Such as `Pool.acquire`. */
  symbol?: string;
  /** What a language server calls it. Unlike `symbol`, it is passed over if the file does not hold it. */
  likelySymbol?: string;
  /** Stands in for the file while it has unsaved changes. */
  text?: string;
}

/** Where a person says that a note belongs: some lines, or a whole file. */
export type NewPlace = CodePlace | { file: string; startLine?: undefined };

/** A stale note's code that cannot be found in its file. */
export interface LostPlace {
  file: string;
  symbol?: string;
  /** The file's functions and classes, the likeliest first. */
  choices: CodePlace[];
}

export interface AnchoredNote {
  entry: MarkedEntry;
  symbol?: string;
  /** Where its code is now. Missing when the note is about the whole file, or its code is gone. */
  lines?: LineRange;
  /** When its code is gone: the line of what stands in its place, or else where it was. */
  lostNear?: number;
  /** The path that the note gives, when the file has been renamed since. */
  earlierName?: string;
}

export interface Anchoring {
  /** The current notes about one workspace file. `text` stands in for the file while it has unsaved changes. */
  notesOn(request: { file: string; text?: string }): Promise<AnchoredNote[]>;
  staleNotes(): Promise<MarkedEntry[]>;
  lostPlace(id: string): Promise<LostPlace | undefined>;
  /** Says that a stale note still holds for the code as it is now. One whose code is lost stays `unplaced` unless `place` is given. */
  confirm(id: string, place?: NewPlace): Promise<{ id: string; path: string; unplaced?: true }>;
  /** Files or folders. */
  renamed(renames: { from: string; to: string }[]): Promise<void>;
}
