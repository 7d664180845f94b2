/**
 * Whether a digest is due. A hook and the editor ask cheaply whether to start one, and the run itself looks at every file.
 * A hook goes by the folders' times. The editor goes by its index, so that an open record's every event starts no run.
 */
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Digested } from "../../api/archive";
import type { Settings } from "../../api/settings";
import { hasSettled } from "../../platform/file-stamp";
import { contentHash } from "../../platform/hashes";
import { readJson, writeJson } from "../../platform/json-file";
import { listFolder } from "../../platform/list-folder";
import { isNoteFile, isToolLog, PLACES } from "../../workspace/memory-folder";
import { isRecordFile, readingOf, scanRecords } from "../analysis/record-files";
import type { Consent } from "../capture/consent";
import type { Sessions } from "../capture/sessions";
import type { Catalog } from "../index/catalog";
import type { Embeddings } from "../index/embeddings";
import { ARCHIVIST_FILES, LEDGER_FILE, TRANSIENT_FILES, type Layout } from "../store/layout";
import { fileLayerOf } from "../store/path-facts";
import { ROOT_INSTRUCTIONS } from "../store/project-places";
import { lookAgain, scan, type NoteFile } from "../store/scan";
import { withoutFolders, type NoteSource } from "../store/sources";

/** Of the bookkeeping that the archivist reads, others write these, and it writes the rest itself. */
const DECISIONS = [LEDGER_FILE, ARCHIVIST_FILES.gaps];
const OWN = Object.values(ARCHIVIST_FILES).filter((name) => !DECISIONS.includes(name));
/** Action items and records expire with time alone. */
const TICK_MS = 60 * 60_000;

type Place = { layout: Layout; settings: Settings; sessions: Sessions; consent: Consent };
type Services = Place & { sources: NoteSource[]; catalog: Catalog; embeddings: Embeddings; now: () => Date };

interface LastRun {
  captured: string;
  /** Stands for every file that it read or wrote, as it left them. */
  left?: Pick<Digested, "records" | "fixes"> & { stamp: string };
}

/** A run of the archivist over the records as they were just found. */
type Run = (records: Map<string, NoteFile>) => Promise<Digested>;

/** `records` gives them as the run found them, unless it removed files or a later run has taken in more. */
export interface Ran {
  digested: Digested;
  records?: () => Map<string, NoteFile> | undefined;
}

/** Whether a digest may start unasked. Nothing is written in a workspace that has no records and records nothing. */
export function mayDigest({ settings, consent }: Place, hasRecords: () => boolean): boolean {
  return settings.enableSummaries && (consent.state() === "on" || hasRecords());
}

/** For a hook, which has no index. With `toLearn`, a chat model is reason enough, since only a run can tell what it has yet to read. */
export function isDigestDue(place: Place, { toLearn = false } = {}): boolean {
  const { layout, settings } = place;
  if (!mayDigest(place, () => listFolder(layout.localDir("raw")).some((each) => each.isDirectory()))) return false;
  return (toLearn && settings["llm.provider"] !== "none") || lastCaptured(layout) !== captureStamp(place);
}

/** Changes when a run, in any worktree, has taken in something new. */
export function lastCaptured(layout: Layout): string | undefined {
  return lastRun(layout)?.captured;
}

/** For the editor, which runs all day, and whose index already knows the records. */
export class DueInEditor {
  private last = { at: 0, stamp: "" };
  private toolLogs = "";

  constructor(private readonly services: Services) {}

  /** The records or the open sessions are not those of the last run, or the interval is up. */
  get isDue(): boolean {
    return Date.now() - this.last.at >= this.services.settings["archivist.intervalMinutes"] * 60_000 || this.stamp() !== this.last.stamp;
  }

  get hasRecords(): boolean {
    return this.stamp() !== "";
  }

  noteStart(): void {
    this.last = { at: Date.now(), stamp: this.stamp() };
  }

  /** Logs of tool calls are not indexed, so the watcher does not report them. */
  lookForToolLogs(): void {
    const { layout, sources } = this.services;
    const logs = layout.isStarted ? scan(layout, sources, (path) => isToolLog(path) && isRecordFile(path)).files.values() : [];
    this.toolLogs = Array.from(logs, ({ path, size }) => `${path} ${size}`).join();
  }

  /** Our open records, which grow with every event, count by name alone. Others count by content. */
  private stamp(): string {
    const open = this.services.sessions.open();
    const raw = [...this.services.catalog.records.values()].filter((record) => fileLayerOf(record) === "raw");
    const records = raw.map(({ path, hash }) => (open.some(({ record }) => path.endsWith(record)) ? path : hash));
    return [...records, ...open.map(({ key }) => key)].sort().join() + this.toolLogs;
  }
}

/** For a caller that has just changed what the archivist reads. Only under the archivist's lock. */
export async function runNow(services: Services, run: Run): Promise<Digested> {
  const { layout, sources } = services;
  const captured = captureStamp(services);
  const digested = await run(scanRecords(layout, sources));
  writeJson(layout.localFile(TRANSIENT_FILES.lastRun), { captured } satisfies LastRun);
  return digested;
}

/** Runs unless every file that the archivist reads or writes is as its last run left it. Only under the archivist's lock. */
export async function runIfDue(services: Services, run: Run): Promise<Ran> {
  const { layout, settings, consent, embeddings } = services;
  // Not `fileStamp`: the spare copy links to these files, which moves their ctime.
  const statsOf = (names: string[]): unknown[] =>
    names.map((name) => statSync(layout.localFile(name), { throwIfNoEntry: false })).map((stats) => [stats?.size, stats?.mtimeMs]);
  const captured = captureStamp(services);
  // Of the sessions' digests, it only matters which are there.
  const bySession = layout.pathOf(join(layout.localMemoryDir, PLACES.session_digest));
  const { files } = scan(layout, withoutFolders(services.sources, [bySession]), (path) => isNoteFile(path) || isToolLog(path));
  const isSettled = [...files.values()].every(hasSettled);
  const clock = [Math.floor(services.now().getTime() / TICK_MS), services.now().getTimezoneOffset()];
  const instructions = ROOT_INSTRUCTIONS.map((path) => lookAgain(layout, path)?.ctime);
  const given = [instructions, settings, consent.pauses(), embeddings.space()?.id, clock, statsOf(DECISIONS)];
  const stampNow = (): string => {
    const lineOf = ({ path, size, mtime }: NoteFile): string => `${path} ${size} ${mtime}`;
    const names = listFolder(layout.fileOf(bySession)).map(({ name }) => name);
    return contentHash(JSON.stringify([given, statsOf(OWN), Array.from(files.values(), lineOf).sort(), names]));
  };

  const last = lastRun(layout);
  if (last?.captured === captured && last.left?.stamp === stampNow())
    return { digested: { records: last.left.records, analysed: 0, written: [], removed: [], fixes: last.left.fixes, warnings: [] } };
  const found = scanRecords(layout, services.sources);
  const digested = await run(found);
  const { records, fixes, written, removed, warnings } = digested;
  // Any other file counts as it was before the run, so that a change meanwhile is noticed.
  for (const path of [...written, ...removed].filter((each) => !each.startsWith(`${bySession}/`))) {
    const file = lookAgain(layout, path);
    if (file) files.set(path, file);
    else files.delete(path);
  }
  const left = isSettled && warnings.length === 0 ? { stamp: stampNow(), records, fixes } : undefined;
  writeJson(layout.localFile(TRANSIENT_FILES.lastRun), { captured, left } satisfies LastRun);
  return { digested, records: () => (removed.length === 0 && lastCaptured(layout) === captured ? found : undefined) };
}

/**
 * Changes when an event is recorded, a session ends or goes idle, or a record comes or goes. It looks at no record, so a person's
 * edit of one waits for the next run. Take it before the records are read.
 */
function captureStamp({ layout, settings, sessions }: Place): string {
  const raw = layout.localDir("raw");
  const folders = layout.contains(raw) ? listFolder(raw).filter((each) => each.isDirectory()) : [];
  const times = [sessions.file, raw, ...folders.map(({ name }) => join(raw, name))].map(
    (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs,
  );
  return contentHash(JSON.stringify([times, sessions.open(), readingOf(settings)]));
}

function lastRun(layout: Layout): LastRun | undefined {
  const file = join(layout.bookkeepingDir, TRANSIENT_FILES.lastRun);
  return layout.contains(file) ? readJson<LastRun>(file) : undefined;
}
