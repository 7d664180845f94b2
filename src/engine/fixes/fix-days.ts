import { rmSync } from "node:fs";
import { folderStamp } from "../../platform/file-stamp";
import { contentHash } from "../../platform/hashes";
import { listFolder } from "../../platform/list-folder";
import { DAY_MS } from "../../platform/local-time";
import { pacer } from "../../platform/pace";
import type { AnalysisCache } from "../analysis/analysis-cache";
import type { AnalysisOutline } from "../analysis/outline";
import type { Gap } from "../capture/gaps";
import type { RecordedEvent } from "../records/event-kinds";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import { readPortable, writePortable } from "../store/portable-json";
import { LONGEST_WAIT_MS, MOST_HAPPENINGS } from "./episodes";
import { FOLLOW_MS } from "./find-fixes";
import { provenIn, type Proven } from "./stored-fix";

const FOLDER = ARCHIVIST_FILES.fixes;
/** A failure further back than `MOST_HAPPENINGS` gets no fix. The rest shows what led up to one. */
const LOOK_BACK = MOST_HAPPENINGS + 100;
/** A day is searched in parts, so that one more session does not cost the whole of a busy day. */
const SPAN_MS = DAY_MS / 8;

/** A part of a day, with all that decides which fixes it proves. */
interface Span {
  since: number;
  before: number;
  /** The time of the first event that bears on it. */
  from: number;
  paths: string[];
  gaps: Gap[];
  stamp: string;
}

/** A day, counted from 1970. */
export interface Day {
  day: number;
  spans: Span[];
  stamp: string;
}

interface SavedDay {
  stamp: string;
  spans: (Proven & { stamp: string })[];
}

type Busy = Pick<AnalysisOutline, "path" | "start" | "end" | "failures"> & { deeds: number; stamp: string };

/** Fixes are found over all agents' events together, since one may fail, another edit and the first pass. Each day's are kept until its records change. */
export class FixDays {
  /** Those on which a command ran, oldest first. */
  readonly numbers: number[];
  /** The records that have a step, oldest first. */
  private readonly busy: Busy[];
  /** Part of every stamp, so that no file that comes with a clone holds the right one. */
  private readonly clone: string;
  private readonly saved: Set<string>;
  private readonly unsaved = new Map<string, SavedDay>();
  private readonly events = new Map<string, RecordedEvent[]>();

  constructor(
    private readonly layout: Layout,
    private readonly cache: AnalysisCache,
    private readonly gaps: Gap[],
  ) {
    const busy = cache.analyses.filter(({ path, deeds }) => deeds && cache.teaches(path));
    this.busy = busy.map(({ path, start, end, deeds = 0, failures }) => ({
      path,
      start,
      end,
      deeds,
      failures,
      stamp: `${layout.portable(path)} ${cache.cached.get(path)?.stamp}`,
    }));
    this.clone = folderStamp(layout.localRoot);
    this.numbers = [...new Set(busy.flatMap(({ commandDays }) => commandDays))].sort((one, other) => one - other);
    this.saved = new Set(listFolder(layout.localFile(FOLDER)).map(({ name }) => name));
  }

  /** Nothing if no failure is near enough for the day to prove a fix. */
  dayOf(day: number): Day | undefined {
    const dawn = day * DAY_MS;
    const near = this.nearDays(day, day);
    const spans = Array.from({ length: DAY_MS / SPAN_MS }, (_, at) => this.spanOf(dawn + at * SPAN_MS, near) ?? []).flat();
    return spans.length > 0 ? { day, spans, stamp: contentHash(spans.map(({ stamp }) => stamp).join()) } : undefined;
  }

  /** Changes whenever `dayOf` would say something else of a day from `first` to `last`. */
  stampOfDays(first: number, last: number): string {
    return this.stampOf(this.nearDays(first, last), this.gapsBetween(...windowOf(first, last)));
  }

  isSaved(day: number): boolean {
    return this.saved.has(nameOf(day));
  }

  /** For a day that `dayOf` gave this stamp. */
  provenOn(day: number, stamp: string): Proven {
    const saved = this.load(day);
    if (saved?.stamp === stamp) return joined(saved);
    const spans = this.dayOf(day)?.spans.map((span) => savedSpan(saved, span) ?? this.find(span)) ?? [];
    return this.keep(day, { stamp, spans });
  }

  /** The same, letting other work through while it reads. */
  async pacedProvenOn({ day, stamp, spans }: Day): Promise<Proven> {
    const [saved, pace] = [this.load(day), pacer()];
    if (saved?.stamp === stamp) return joined(saved);
    const found: SavedDay["spans"] = [];
    for (const span of spans) {
      const known = savedSpan(saved, span);
      for (const path of known ? [] : span.paths) await pace().then(() => this.eventsOf(path));
      found.push(known ?? this.find(span));
    }
    return this.keep(day, { stamp, spans: found });
  }

  /** Removes the files of any other days. Only under the archivist's lock. */
  save(days: number[]): void {
    const wanted = new Set(days.map(nameOf));
    for (const name of this.saved)
      if (/^-?\d+\.json$/.test(name) && !wanted.has(name)) rmSync(this.layout.localFile(FOLDER, name), { force: true });
    for (const [name, saved] of this.unsaved) writePortable(this.layout, [FOLDER, name], saved);
    this.unsaved.clear();
  }

  /** Those that can bear on these days. */
  private nearDays(first: number, last: number): Busy[] {
    const [from, until] = windowOf(first, last);
    return this.busy.filter(({ start, end }) => start < until && end >= from);
  }

  /** Nothing if no record goes on in it, or no failure is near enough. */
  private spanOf(since: number, near: Busy[]): Span | undefined {
    const before = since + SPAN_MS;
    if (!near.some(({ start, end }) => start < before && end >= since)) return undefined;
    let [from, deeds, earliest] = [since - LONGEST_WAIT_MS, 0, since];
    for (const record of near.filter(({ end }) => end < since && end >= from).sort((one, other) => other.end - one.end)) {
      [deeds, earliest] = [deeds + record.deeds, Math.min(earliest, record.start)];
      if (deeds < LOOK_BACK) continue;
      from = Math.max(from, earliest);
      break;
    }
    const window = near.filter(({ start, end }) => start < before + FOLLOW_MS && end >= from);
    if (!window.some(({ failures }) => failures > 0)) return undefined;
    const gaps = this.gapsBetween(from, before + FOLLOW_MS);
    return { since, before, from, paths: window.map(({ path }) => path), gaps, stamp: `${since} ${this.stampOf(window, gaps)}` };
  }

  private gapsBetween(from: number, until: number): Gap[] {
    return this.gaps.filter(([start, end]) => start < until && end >= from);
  }

  private stampOf(records: Busy[], gaps: Gap[]): string {
    return contentHash(this.clone + records.map(({ stamp }) => stamp).join() + gaps.join());
  }

  private load(day: number): SavedDay | undefined {
    const saved = this.unsaved.get(nameOf(day)) ?? readPortable<SavedDay>(this.layout, FOLDER, nameOf(day));
    return Array.isArray(saved?.spans) && saved.spans.every((span) => Array.isArray(span?.fixes) && Array.isArray(span.flaky))
      ? saved
      : undefined;
  }

  private keep(day: number, saved: SavedDay): Proven {
    this.unsaved.set(nameOf(day), saved);
    return joined(saved);
  }

  private find(span: Span): Proven & { stamp: string } {
    for (const path of this.events.keys()) if (!span.paths.includes(path)) this.events.delete(path);
    const events = span.paths
      .flatMap((path) => this.eventsOf(path))
      .filter(({ time }) => time >= span.from && time < span.before + FOLLOW_MS);
    return { stamp: span.stamp, ...provenIn(span, events, span.gaps) };
  }

  private eventsOf(path: string): RecordedEvent[] {
    const events = this.events.get(path) ?? this.cache.read(path).events;
    this.events.set(path, events);
    return events;
  }
}

function savedSpan(saved: SavedDay | undefined, { stamp }: Span): SavedDay["spans"][number] | undefined {
  return saved?.spans.find((span) => span.stamp === stamp);
}

function joined({ spans }: SavedDay): Proven {
  return { fixes: spans.flatMap(({ fixes }) => fixes), flaky: spans.flatMap(({ flaky }) => flaky) };
}

function nameOf(day: number): string {
  return `${day}.json`;
}

/** All the time that can bear on the fixes which these days prove. */
export function windowOf(first: number, last = first): [from: number, until: number] {
  return [first * DAY_MS - LONGEST_WAIT_MS, (last + 1) * DAY_MS + FOLLOW_MS];
}
