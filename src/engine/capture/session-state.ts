import { existsSync, readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { readJson, writeJson } from "../../platform/json-file";
import { listFolder } from "../../platform/list-folder";
import { writeWhole } from "../../platform/whole-file";
import type { RecordHeader } from "../records/record-format";
import type { Layout } from "../store/layout";
import { SpareFolder } from "../store/spare-folder";
import { recordFile } from "./sessions";

/** What we know of one session's records. It holds their front matter, and no event. */
export interface SessionState {
  /** Oldest first. `name` is relative to `raw/`; `bytes` and `crc` are of the file as we left it. */
  records: { name: string; bytes: number; crc: number }[];
  header: RecordHeader;
  /** The time of the session's earliest event, where that is known. */
  startedAt?: number;
  /** Where the last section starts, counted back from the end, if it is an edit that a burst may extend. */
  lastEdit?: { fromEnd: number; path: string; time: number };
  /** A hash of the branch of the last event. */
  lastBranch?: string;
  /** By command, how it last turned out, since the last change to a file. */
  outcomes: Record<string, string>;
  /** Something was asked or done since the last reply. */
  awaitsReply?: boolean;
  /** It was ended on request, perhaps because someone is editing its record. */
  sealed?: true;
}

const FOLDER = "sessions";

export function stateFile(layout: Layout, key: string): string {
  return layout.localFile(FOLDER, `${key}.json`);
}

/** Nothing if it is missing or damaged. */
export function readState(layout: Layout, key: string): SessionState | undefined {
  const state = readJson<SessionState>(stateFile(layout, key));
  return Array.isArray(state?.records) && state.header && state.outcomes ? state : undefined;
}

/** Something may have happened since the last event, so the next one neither repeats nor continues it. */
export function interrupt(state: SessionState): void {
  Object.assign(state, { lastEdit: undefined, outcomes: {} });
}

export function sessionKeys(layout: Layout): string[] {
  return listFolder(layout.localFile(FOLDER)).flatMap(({ name }) => /^([\da-f]{16})\.json$/.exec(name)?.[1] ?? []);
}

/** If the session is taken up again, it goes on in a new file. Only under the capture lock. */
export function sealSession(layout: Layout, key: string): void {
  const state = readState(layout, key);
  if (state) writeJson(stateFile(layout, key), { ...state, sealed: true });
}

export function sizeAndCrc(text: string): { bytes: number; crc: number } {
  return { bytes: Buffer.byteLength(text), crc: crc32(text) };
}

/** Nothing once someone has edited the record, which makes it theirs. */
export function uneditedText(file: string, { crc }: { crc: number }): string | undefined {
  const bytes = readFileSync(file);
  return crc32(bytes) === crc ? bytes.toString() : undefined;
}

export function updateSpare(layout: Layout, name: string, change: "keep" | "drop"): void {
  try {
    SpareFolder.of(layout)?.[change](`raw/${name}`);
  } catch {
    // The record is written. The next update of the whole spare copy reports the fault.
  }
}

/** A record that we wrote, and that is still there. Only under the capture lock. */
export interface OwnRecord {
  key: string;
  file: string;
  uneditedText: () => string | undefined;
  /** For one that is unedited, and stays so. */
  rewrite: (text: string) => void;
}

export function recordsOf(layout: Layout, key: string): OwnRecord[] {
  const state = readState(layout, key);
  if (!state) return [];
  return state.records.flatMap((record) => {
    const file = recordFile(layout, record.name);
    if (!file || !existsSync(file)) return [];
    const rewrite = (text: string): void => {
      layout.assertOwn(file);
      writeWhole(file, text);
      Object.assign(record, sizeAndCrc(text));
      interrupt(state);
      writeJson(stateFile(layout, key), state);
      updateSpare(layout, record.name, "keep");
    };
    return { key, file, uneditedText: () => uneditedText(file, record), rewrite };
  });
}

/** By their files. */
export function ownRecords(layout: Layout): Map<string, OwnRecord> {
  return new Map(sessionKeys(layout).flatMap((key) => recordsOf(layout, key).map((record) => [record.file, record])));
}
