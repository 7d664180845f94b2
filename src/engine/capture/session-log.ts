import { appendFileSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { signedLines } from "../../platform/diff-format";
import { contentHash, shortHash } from "../../platform/hashes";
import { writeJson } from "../../platform/json-file";
import { localTimestamp } from "../../platform/local-time";
import { OWNER_FILE, OWNER_FOLDER } from "../../platform/owner-only";
import { isReservedName, slugOf } from "../../platform/strings";
import { writeWhole } from "../../platform/whole-file";
import { LAYER_FOLDERS, SESSIONS_FOLDER } from "../../workspace/memory-folder";
import { mergeDiffs } from "../records/diffs";
import { awaitsReply, changesFiles, isReply, type CondensedEvent } from "../records/event-kinds";
import { formatEvent, formatHeader, nameStampOf, parseSection, type RecordHeader } from "../records/record-format";
import { commandKey } from "../shell/command-key";
import { TIMES } from "../shell/error-terms";
import { makeLocalFolder } from "../store/folders";
import type { Layout } from "../store/layout";
import { announce } from "./seen-events";
import { interrupt, readState, sizeAndCrc, stateFile, uneditedText, updateSpare, type SessionState } from "./session-state";
import { recordFile } from "./sessions";

/** How to find an event's text in a session's record again. */
export interface EventPosition {
  key: string;
  heading: string;
  length: number;
  crc: number;
}

/** A change is on disk at once, and moves no other line, since digests link to them. */
export interface FoundEvent {
  event: CondensedEvent;
  branch: string;
  /** Does and gives nothing if the event needs more lines than there is room for. */
  replace: (event: CondensedEvent) => EventPosition | undefined;
  remove: () => void;
}

/** A longer session goes on in another file, which keeps every rewrite and re-read short. */
const LARGEST_RECORD = 1 << 20;
const BURST_MS = 2 * 60_000;
const MOST_OUTCOMES = 200;

/** Some names mean something else in a path, to us or to Windows. */
export function agentFolder(agent: string): string {
  const slug = slugOf(agent);
  return ["", ...LAYER_FOLDERS, SESSIONS_FOLDER].includes(slug) || isReservedName(slug) ? `agent-${slug}` : slug;
}

/** Adds events to one session's record. Only under the capture lock, and nothing is on disk before `commit`. */
export class SessionLog {
  /** Where the last `add` put its event. */
  latest?: EventPosition;
  /** Of the events that were added to the latest record. */
  idHashes: string[] = [];
  private readonly state: SessionState;
  private readonly stateFile: string;
  private added = "";
  /** The whole record without its header, once it has had to be read. */
  private rewritten?: string;

  /** The log of a session that has one already. */
  static of(layout: Layout, key: string): SessionLog | undefined {
    const header = readState(layout, key)?.header;
    return header && new SessionLog(layout, key, header);
  }

  constructor(
    private readonly layout: Layout,
    private readonly key: string,
    header: RecordHeader,
  ) {
    this.stateFile = stateFile(layout, key);
    this.state = readState(layout, key) ?? { records: [], header, startedAt: Date.parse(header.timestamp), outcomes: {} };
    const last = this.state.records.at(-1);
    // A record that someone has edited, cut or deleted is theirs now.
    if (!last || this.state.sealed || statSync(this.fileOf(last.name), { throwIfNoEntry: false })?.size !== last.bytes)
      this.startRecord(header);
  }

  get record(): SessionState["records"][number] {
    return this.state.records[this.state.records.length - 1];
  }

  get startedAt(): number | undefined {
    return this.state.startedAt;
  }

  get awaitsReply(): boolean {
    return this.state.awaitsReply ?? false;
  }

  /** Says whether the event was new. `othersActiveAt` is when any other session last recorded something. */
  add(event: CondensedEvent, time: Date, branch: string, othersActiveAt: number): boolean {
    this.latest = undefined;
    this.state.startedAt &&= Math.min(this.state.startedAt, time.getTime());
    // On another branch the same run is news, and an edit continues none.
    if (this.state.lastBranch !== contentHash(branch)) this.interrupt();
    this.state.lastBranch = contentHash(branch);
    if (this.isRepeat(event)) return false;
    if (awaitsReply(event) || isReply(event)) this.state.awaitsReply = awaitsReply(event);
    // Someone else's test run between two edits must stay between them.
    if (othersActiveAt >= (this.state.lastEdit?.time ?? 0)) this.state.lastEdit = undefined;
    if (this.record.bytes + this.added.length > LARGEST_RECORD) {
      this.commit();
      this.startRecord({ ...this.state.header, timestamp: localTimestamp(time), branch: branch || undefined, tokens_used: undefined });
    }
    const merged = this.mergeBurst(event, time);
    const section = merged ? formatEvent(merged, time, branch === (this.state.header.branch ?? "") ? undefined : branch) : "";
    this.added += section;
    this.latest = merged && this.sectionOf(section);
    const extendable = merged?.type === "file" && (merged.change === "edited" || merged.change === "created");
    this.state.lastEdit = extendable ? { fromEnd: section.length, path: contentHash(merged.path), time: time.getTime() } : undefined;
    return true;
  }

  interrupt(): void {
    interrupt(this.state);
  }

  note({ model, task_id, tokens_used }: Partial<RecordHeader>): void {
    const { header } = this.state;
    const tokens = tokens_used === undefined ? header.tokens_used : tokens_used + (header.tokens_used ?? 0);
    const next = { ...header, model: header.model ?? model, task_id: header.task_id ?? task_id, tokens_used: tokens };
    if (JSON.stringify(next) !== JSON.stringify(header) && this.readBack()) this.state.header = next;
  }

  /** Only in the latest record, and while that is exactly ours. */
  find({ heading, length, crc }: EventPosition): FoundEvent | undefined {
    if (!this.readBack()) return undefined;
    const whole = `${this.rewritten}${this.added}`;
    let at = whole.lastIndexOf(heading);
    while (at >= 0 && crc32(whole.slice(at, at + length)) !== crc) at = at === 0 ? -1 : whole.lastIndexOf(heading, at - 1);
    const [before, old, after] = [whole.slice(0, at), whole.slice(at, at + length), whole.slice(at + length)];
    const event = at < 0 ? undefined : parseSection(old);
    if (!event) return undefined;
    const put = (text: string): boolean => {
      const spare = old.split("\n").length - text.split("\n").length;
      if (spare < 0 && after !== "") return false;
      if (text === old) return true;
      [this.rewritten, this.added, this.state.lastEdit] = [before + text + "\n".repeat(Math.max(spare, 0)) + after, "", undefined];
      this.commit();
      return true;
    };
    return {
      event,
      branch: event.branch ?? this.state.header.branch ?? "",
      replace: (better) => {
        const text = formatEvent(better, new Date(event.time), event.branch);
        return put(text) ? this.sectionOf(text) : undefined;
      },
      remove: () => {
        if (event.type === "exec") delete this.state.outcomes[contentHash(commandKey(event.command, event.cwd))];
        put("");
      },
    };
  }

  /** Its only events were an agent's, and have gone to that agent's record. */
  get isEmptied(): boolean {
    return this.added === "" && /^\n+$/.test(this.rewritten ?? "");
  }

  commit(): void {
    const { record } = this;
    const file = this.fileOf(record.name);
    makeLocalFolder(this.layout, "raw");
    if (this.isEmptied) {
      rmSync(file, { force: true });
      if (this.state.records.length === 1) rmSync(this.stateFile, { force: true });
      return updateSpare(this.layout, record.name, "drop");
    }
    const whole = this.rewritten === undefined ? undefined : formatHeader(this.state.header) + this.rewritten + this.added;
    const next =
      whole === undefined
        ? { bytes: record.bytes + Buffer.byteLength(this.added), crc: this.added ? crc32(this.added, record.crc) : record.crc }
        : sizeAndCrc(whole);
    announce(this.layout, { name: record.name, ...next, hashes: this.idHashes });
    if (whole !== undefined) {
      mkdirSync(dirname(file), OWNER_FOLDER);
      writeWhole(file, whole);
    } else if (this.added) appendFileSync(file, this.added, { ...OWNER_FILE, flush: true });
    Object.assign(record, next);
    [this.added, this.rewritten] = ["", undefined];
    writeJson(this.stateFile, this.state);
    updateSpare(this.layout, record.name, "keep");
  }

  private isRepeat(event: CondensedEvent): boolean {
    const { state } = this;
    // A failure after a commit is news too: it was not left behind.
    if (changesFiles(event) || event.type === "git" || Object.keys(state.outcomes).length > MOST_OUTCOMES) state.outcomes = {};
    if (event.type !== "exec") return false;
    const command = contentHash(commandKey(event.command, event.cwd));
    const outcome = event.verdict + contentHash(`${event.command} ${event.exitCode} ${event.output.replace(TIMES, "")}`);
    const repeat = state.outcomes[command] === outcome;
    // After a new failure, running an earlier command again may be the cure.
    if (!repeat && event.verdict === "failed")
      state.outcomes = Object.fromEntries(Object.entries(state.outcomes).filter(([, known]) => known.startsWith("failed")));
    state.outcomes[command] = outcome;
    return repeat;
  }

  /** Takes back the last section when this edit continues it. Gives nothing when the two cancel out. */
  private mergeBurst(event: CondensedEvent, time: Date): CondensedEvent | undefined {
    const { lastEdit } = this.state;
    if (event.type !== "file" || event.change !== "edited" || lastEdit?.path !== contentHash(event.path)) return event;
    if (Math.abs(time.getTime() - lastEdit.time) > BURST_MS || !this.readBack()) return event;
    const whole = `${this.rewritten}${this.added}`;
    const earlier = parseSection(whole.slice(-lastEdit.fromEnd));
    if (earlier?.type !== "file") return event;
    const diff = mergeDiffs(earlier.diff, event.diff);
    if (diff === undefined) return event;
    [this.rewritten, this.added] = [whole.slice(0, -lastEdit.fromEnd), ""];
    return diff === "" && earlier.change === "edited" && signedLines(earlier.diff).length > 0
      ? undefined
      : { ...event, change: earlier.change, diff };
  }

  /** Says whether the record is still exactly ours, and so may be rewritten. */
  private readBack(): boolean {
    this.rewritten ??= uneditedText(this.fileOf(this.record.name), this.record)?.slice(formatHeader(this.state.header).length);
    return this.rewritten !== undefined;
  }

  private startRecord(header: RecordHeader): void {
    const time = new Date(header.timestamp);
    const slug = `${slugOf(header.branch ?? "").slice(0, 30) || "session"}-${shortHash(`${this.key} ${Math.random()}`, 4)}`;
    const name = `${agentFolder(header.agent)}/${nameStampOf(time)}_${slug}.md`;
    this.interrupt();
    Object.assign(this.state, { header, sealed: undefined });
    this.state.records.push({ name, bytes: 0, crc: 0 });
    this.rewritten = "";
    this.idHashes = [];
  }

  private fileOf(name: string): string {
    const file = recordFile(this.layout, name);
    if (!file) throw new Error(`The session index names a record outside raw/: ${name}`);
    this.layout.assertOwn(file);
    return file;
  }

  private sectionOf(text: string): EventPosition {
    return { key: this.key, heading: text.slice(0, text.indexOf("\n", 1)), length: text.length, crc: crc32(text) };
  }
}
