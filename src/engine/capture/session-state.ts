import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { readJson, writeJson } from "../../platform/json-file";
import { listFolder } from "../../platform/list-folder";
import { isInside } from "../../platform/paths";
import { writeWhole } from "../../platform/whole-file";
import type { RecordHeader } from "../records/record-format";
import type { Layout } from "../store/layout";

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

export function sessionKeys(layout: Layout): string[] {
  return listFolder(layout.localFile(FOLDER)).flatMap(({ name }) => /^([\da-f]{16})\.json$/.exec(name)?.[1] ?? []);
}

/** If the session is taken up again, it goes on in a new file. Only under the capture lock. */
export function sealSession(layout: Layout, key: string): void {
  const file = stateFile(layout, key);
  const state = readJson<SessionState>(file);
  if (state) writeJson(file, { ...state, sealed: true });
}

/** A record that we wrote, and that is still there. Only under the capture lock. */
export interface OwnRecord {
  key: string;
  name: string;
  file: string;
  /** Nothing once someone has edited it, which makes it theirs. */
  uneditedText: () => string | undefined;
  /** For one that is unedited, and stays so. */
  rewrite: (text: string) => void;
}

export function recordsOf(layout: Layout, key: string): OwnRecord[] {
  const [raw, state] = [layout.localDir("raw"), readJson<SessionState>(stateFile(layout, key))];
  return (Array.isArray(state?.records) ? state.records : []).flatMap((record) => {
    const file = join(raw, record.name);
    if (!isInside(raw, file) || !existsSync(file)) return [];
    const uneditedText = (bytes = readFileSync(file)): string | undefined => (crc32(bytes) === record.crc ? bytes.toString() : undefined);
    const rewrite = (text: string): void => {
      layout.assertOwn(file);
      writeWhole(file, text);
      Object.assign(record, { bytes: Buffer.byteLength(text), crc: crc32(text) });
      writeJson(stateFile(layout, key), { ...state, lastEdit: undefined, outcomes: {} });
    };
    return { key, name: record.name, file, uneditedText, rewrite };
  });
}

/** By their files. */
export function ownRecords(layout: Layout): Map<string, OwnRecord> {
  return new Map(sessionKeys(layout).flatMap((key) => recordsOf(layout, key).map((record) => [record.file, record])));
}
