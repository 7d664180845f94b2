import type { Warning } from "../platform/errors";
import type { ChatUsage } from "./chat-model";
import type { Layer } from "./entry";
import type { CaptureStatus } from "./events";
import type { ProfileHoldings, Timing } from "./profiles";
import type { ModeReport } from "./search";

export interface Progress {
  /** `reading` counts files, `commits` those, and `downloading` bytes. `embedding` counts entries, as does `organising`, which is a profile's work. `learning` counts batches, and `preparing` has no measure. */
  phase: "reading" | "commits" | "downloading" | "preparing" | "embedding" | "organising" | "learning";
  done: number;
  total: number;
}

/** Work on the index itself, which cannot be paused as a model's can. */
export function isReading(progress: Progress | undefined): boolean {
  return progress?.phase === "reading" || progress?.phase === "commits";
}

export interface Status extends ModeReport {
  workspace: string;
  folder: string;
  /** Whether the folder shows that it is a memory. */
  started: boolean;
  profile: string;
  files: number;
  entries: number;
  forgotten: number;
  /** The ids of up to 20 of them, for `forget` to undo. */
  forgottenIds: string[];
  /** How many notes are lessons, whatever has become of them. */
  lessonNotes: number;
  /** They are not among `entries`. Missing when there are none. */
  personalNotes?: number;
  model?: { name: string; downloaded: boolean; embedded: number; pending: number; embeddedSinceOpen: number };
  /** Missing when it is not in use. A fault is among the warnings. */
  reranker?: { name: string; state: "ready" | "not downloaded" | "damaged" | "failed" };
  progress?: Progress;
  /** By `cancel`. Work that is only waiting for its turn has no progress either. */
  indexingPaused?: true;
  /** How many files were wiped, as by `git clean`, and can be restored. */
  vanished?: number;
  /** The folder also holds the project's own files, and `repair` would move the memory out. */
  mixedWithProject?: true;
  capture: CaptureStatus;
  chat?: ChatUsage;
  warnings: Warning[];
  storage: { path: string; notesBytes: number; indexBytes: number; vectorBytes: number; totalBytes: number };
  /** Of the profile in force, unless that is `default`. */
  holdings?: ProfileHoldings;
  /** By stage, over all use of the profile in force since the index was begun. */
  timings: Record<string, Timing>;
  layers: Record<Layer, { files: number; entries: number; bytes: number }>;
}
