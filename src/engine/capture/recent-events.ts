import { existsSync, unlinkSync, writeFileSync } from "node:fs";
import type { Verdict } from "../../api/entry";
import { contentHash } from "../../platform/hashes";
import { readJson } from "../../platform/json-file";
import { OWNER_FILE } from "../../platform/owner-only";
import { TWIN_REPORT_MS } from "../records/event-kinds";
import { TRANSIENT_FILES, type Layout } from "../store/layout";
import type { EventPosition } from "./session-log";

/** Who saw an event: the editor's terminal and file watcher, an agent's hook, or a notice that an agent sends besides. */
export type EventSource = "editor" | "hook" | "notice";

/** It holds hashes, and no text of the event. */
export interface RecentEvent {
  key: string;
  until: number;
  /** Who has told of it, in their order. */
  witnesses: EventSource[];
  /** Missing for a repeat, which is not written. */
  section?: EventPosition;
  outcome?: { exitCode?: number; verdict: Verdict; durationMs?: number };
  /** Of the words that an edit added or took away. */
  words?: string[];
}

const MOST_EVENTS = 200;

/** What happened in the last moments. Only under the capture lock. */
export class RecentEvents {
  private readonly recentEvents: RecentEvent[];
  private readonly asRead: string;
  private readonly file: string;
  private readonly now: number;

  constructor(layout: Layout, now: Date) {
    this.now = now.getTime();
    this.file = layout.localFile(TRANSIENT_FILES.recent);
    const saved = readJson<RecentEvent[]>(this.file);
    this.recentEvents = Array.isArray(saved) ? saved.filter((each) => each?.until > this.now && Array.isArray(each.witnesses)) : [];
    this.asRead = JSON.stringify(this.recentEvents);
  }

  /** Oldest first. A change to one is saved too. */
  about(name: string): RecentEvent[] {
    const key = contentHash(name);
    return this.recentEvents.filter((each) => each.key === key);
  }

  add(name: string, seen: Omit<RecentEvent, "key" | "until">): RecentEvent {
    const recentEvent = { key: contentHash(name), until: this.now + TWIN_REPORT_MS, ...seen };
    this.recentEvents.push(recentEvent);
    return recentEvent;
  }

  commit(): void {
    const text = JSON.stringify(this.recentEvents.slice(-MOST_EVENTS));
    if (text === this.asRead) return;
    // To replace a file, even by a rename, makes some file systems wait for the disk. A reader without the lock can bear to miss it.
    if (existsSync(this.file)) unlinkSync(this.file);
    writeFileSync(this.file, text, { ...OWNER_FILE, flag: "wx" });
  }
}
