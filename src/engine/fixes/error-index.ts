import { existsSync, readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { FixLeads } from "../../api/archive";
import { LIMITS } from "../../api/limits";
import type { Settings } from "../../api/settings";
import { contentHash } from "../../platform/hashes";
import { once } from "../../platform/once";
import { pacer } from "../../platform/pace";
import { writeWhole } from "../../platform/whole-file";
import { MonthlyFiles } from "../analysis/monthly-files";
import { readingOf, scanRecords } from "../analysis/record-files";
import type { Redactor } from "../redaction/redactor";
import { TRANSIENT_FILES, type Layout } from "../store/layout";
import { settledStamp, type NoteFile } from "../store/scan";
import { listSources } from "../store/sources";
import { keysOf, mayMatch, type ErrorKeys } from "./error-keys";
import { asRecorded, hashedSignature, scoreOf } from "./error-signature";
import { noteRuns, type RunNotes } from "./run-notes";

export interface ErrorIndexOptions {
  layout: Layout;
  settings: Settings;
  redact: Redactor;
  /** The records as they are now. */
  files: Map<string, NoteFile>;
}

/** The stamp is the file's size and times. `lastPass` is the time of its last passing command. */
type Head = [name: string, stamp: string, lastPass: number, keys: ErrorKeys];

/** One record. Its line is its head, a tab, and its notes, which are decoded only if the keys match. */
interface Row {
  head: Head;
  line: Buffer;
  notes: () => RunNotes;
}

export const ERROR_INDEX = new MonthlyFiles(TRANSIENT_FILES.errorIndex);
/** To read less than this again at the next failure is cheaper than to save it. */
const WORTH_SAVING_BYTES = 16 * 1024;
/** The rest of a long backlog is left to the archivist, or to the next failures. */
const CATCH_UP_MS = 500;

/**
 * The failures like this one that were followed by a pass of their command or runner. No other can have a fix for it.
 * It goes by the records alone, so it does not matter who wrote, edited or erased them. Gives nothing while it has more to catch up with.
 */
export async function leadsFor(error: string, options: ErrorIndexOptions): Promise<FixLeads["leads"] | undefined> {
  const rows = await rowsInHaste(options);
  const asked = hashedSignature(asRecorded(error, options.redact));
  const keys = keysOf([asked]);
  const byLastPass = once(() => rows?.toSorted((one, other) => one.head[2] - other.head[2]) ?? []);
  return rows
    ?.filter(({ head }) => mayMatch(keys, head[3]))
    .flatMap((own) =>
      own.notes().failures.flatMap(({ key, when: [time, order], signature }) => {
        const passesLater = (other: Row): boolean => {
          const [passTime, passOrder] = (other.head[2] >= time && other.notes().passes[key]) || [-Infinity, 0];
          return passTime > time || (passTime === time && (other !== own || passOrder > order));
        };
        const isLead = scoreOf(asked, signature) > 0 && (passesLater(own) || byLastPass().some(passesLater));
        return isLead ? { path: options.layout.fromPortable(own.head[0]), time } : [];
      }),
    );
}

/** For a hook. With no leads a look-up would find no fix, and with some it can go on from here. */
export async function findLeads(error: string, options: Omit<ErrorIndexOptions, "files">): Promise<FixLeads | undefined> {
  const files = scanRecords(options.layout, (await listSources(options.layout, options.settings)).sources);
  const leads = await leadsFor(error, { ...options, files });
  return leads && { leads, records: [...files.values()] };
}

export async function updateErrorIndex(options: ErrorIndexOptions): Promise<void> {
  const { layout } = options;
  const months = monthsOf(options.files);
  for (const [name, records] of months) {
    const saved = load(name, options);
    if (saved?.stamp === contentHash(records.map((record) => `${layout.portable(record.path)} ${settledStamp(record)}`).join())) continue;
    save(name, (await currentRows(records, rowsIn(saved?.lines), options, Infinity)).rows, options);
  }
  ERROR_INDEX.remove(layout, (name) => months.has(name));
}

function monthsOf(files: Map<string, NoteFile>): Map<string, NoteFile[]> {
  const records = [...files.values()].filter(({ size }) => size <= LIMITS.noteBytes);
  return ERROR_INDEX.group(records, ({ path }) => path);
}

/** It takes no lock: whoever saves last, each row is true of the file that it stamps. */
async function rowsInHaste(options: ErrorIndexOptions): Promise<Row[] | undefined> {
  const [all, deadline] = [[] as Row[][], Date.now() + CATCH_UP_MS];
  for (const [name, records] of monthsOf(options.files)) {
    const { rows, bytesRead, isBehind } = await currentRows(records, rowsIn(load(name, options)?.lines), options, deadline);
    if (bytesRead > WORTH_SAVING_BYTES) save(name, rows, options);
    if (isBehind) return undefined;
    all.push(rows);
  }
  return all.flat();
}

async function currentRows(
  records: NoteFile[],
  saved: Map<string, Row>,
  { layout, redact }: ErrorIndexOptions,
  deadline: number,
): Promise<{ rows: Row[]; bytesRead: number; isBehind: boolean }> {
  const [rows, pace] = [[] as Row[], pacer()];
  let [bytesRead, isBehind] = [0, false];
  for (const record of records) {
    const [name, stamp] = [layout.portable(record.path), settledStamp(record) ?? ""];
    let row = saved.get(name);
    if ((!stamp || row?.head[1] !== stamp) && !(isBehind ||= Date.now() > deadline)) {
      await pace();
      const [known, bytes] = [row?.notes(), bytesOf(record)];
      const notes = bytes && noteRuns(bytes, known, redact);
      if (notes) bytesRead += notes.bytes - (notes.failures === known?.failures ? known.bytes : 0);
      row = notes && rowOf(name, stamp, notes);
    }
    if (row) rows.push(row);
  }
  return { rows, bytesRead, isBehind };
}

/** The archivist reports a record that cannot be read. */
function bytesOf({ file }: NoteFile): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

function rowOf(name: string, stamp: string, notes: RunNotes): Row {
  const lastPass = Object.values(notes.passes).reduce((last, when) => Math.max(last, when?.[0] ?? 0), 0);
  const head: Head = [name, stamp, lastPass, keysOf(notes.failures.map(({ signature }) => signature))];
  return { head, line: Buffer.from(`${JSON.stringify(head)}\t${JSON.stringify(notes)}\n`), notes: () => notes };
}

/** The first line is a checksum, which covers damage, and a change in how records are read. The second stands for the rows' names and stamps. */
function load(name: string, { layout, settings }: ErrorIndexOptions): { stamp: string; lines: Buffer } | undefined {
  const file = layout.localFile(name);
  try {
    const bytes = readFileSync(file);
    const second = bytes.indexOf(0x0a) + 1;
    if (checksumOf(bytes.subarray(second), settings) !== Number(bytes.toString("latin1", 0, second))) return undefined;
    const end = bytes.indexOf(0x0a, second);
    return { stamp: bytes.toString("latin1", second, end), lines: bytes.subarray(end + 1) };
  } catch {
    return undefined;
  }
}

function rowsIn(lines: Buffer = Buffer.alloc(0)): Map<string, Row> {
  const rows = new Map<string, Row>();
  try {
    for (let start = 0, end; (end = lines.indexOf(0x0a, start) + 1) > 0; start = end) {
      const line = lines.subarray(start, end);
      const tab = line.indexOf(0x09);
      const head = JSON.parse(line.toString("utf8", 0, tab)) as Head;
      rows.set(head[0], { head, line, notes: once(() => JSON.parse(line.toString("utf8", tab)) as RunNotes) });
    }
  } catch {
    // What is missing is read from the records.
  }
  return rows;
}

function save(name: string, rows: Row[], { layout, settings }: ErrorIndexOptions): void {
  // Looking leaves no trace where we keep nothing.
  if (!existsSync(layout.localFile())) return;
  const stamp = contentHash(rows.map(({ head }) => `${head[0]} ${head[1]}`).join());
  const body = Buffer.concat([Buffer.from(`${stamp}\n`), ...rows.map(({ line }) => line)]);
  try {
    writeWhole(layout.localFile(name), Buffer.concat([Buffer.from(`${checksumOf(body, settings)}\n`), body]), { durable: false });
  } catch {
    // A memory that cannot be written still answers.
  }
}

function checksumOf(body: Buffer, settings: Settings): number {
  return crc32(body, crc32(JSON.stringify(readingOf(settings))));
}
