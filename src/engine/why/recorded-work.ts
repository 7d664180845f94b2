import { pacer } from "../../platform/pace";
import type { AnalysisCache } from "../analysis/analysis-cache";
import { stretchesOf } from "../analysis/stretches";
import type { RecordedEvent } from "../records/event-kinds";
import { inTimeOrder } from "../records/turns";
import { retellable, type Withdrawn } from "../status/withdrawn";

const MOST_RECORDS = 100;
const MOST_EDITS = 200;
/** A commit is recorded with the next event after it. */
const NEAR_MS = 60_000;

/** The messages that explain a step. */
export interface Exchange {
  request?: RecordedEvent<"message">;
  /** "Yes, go on" and "make it 90" say little alone, so they keep the request before them. */
  followUp?: RecordedEvent<"message">;
  reply?: RecordedEvent<"message">;
}

export type ExplainedEdit = RecordedEvent<"file"> & { turn: Exchange };

/** `isOnlyWork`: since its last commit, the session had one request and recorded no edit. */
export type Committing = RecordedEvent<"git"> & { turn: Exchange; isOnlyWork: boolean };

/** What the records hold on one file, oldest first. */
export interface RecordedWork {
  edits: ExplainedEdit[];
  commits: Committing[];
  more: boolean;
}

interface Options {
  cache: AnalysisCache;
  withdrawn: Withdrawn;
  isVisible: (session: string) => boolean;
}

/** Reads each record at most once, and only those that can concern the file. */
export class WorkReader {
  private readonly read = new Map<string, Omit<RecordedWork, "more">>();
  private readonly pace = pacer();
  private more = false;

  constructor(private readonly options: Options) {}

  /** Each name that recorded renames lead back to, with the time until which it was this file's. */
  async namesOf(file: string): Promise<Map<string, number>> {
    const names = new Map([[file, Infinity]]);
    for (const [name, until] of names) {
      await this.take(({ names: { files }, start }) => start <= until && files.includes(name));
      const renames = this.all("edits").filter(({ path, time }) => path === name && time <= until);
      for (const { from, time } of renames.reverse()) if (from && !names.has(from)) names.set(from, time);
    }
    return names;
  }

  /** `times` are those of commits, which may have been recorded in a session that edited nothing. */
  async workOn(names: Map<string, number>, times: number[]): Promise<RecordedWork> {
    await this.take(({ start, end }) => times.some((time) => time >= start - NEAR_MS && time <= end + NEAR_MS));
    await this.take(({ names: { files }, start }) => files.some((name) => start <= (names.get(name) ?? -Infinity)));
    const edits = this.all("edits").filter(({ path, time }) => time <= (names.get(path) ?? -Infinity));
    const commits = this.all("commits");
    return { edits: edits.slice(-MOST_EDITS), commits, more: this.more || edits.length > MOST_EDITS };
  }

  private all<Kind extends "edits" | "commits">(kind: Kind): RecordedWork[Kind][number][] {
    return inTimeOrder([...this.read.values()].flatMap((work): RecordedWork[Kind][number][] => work[kind]));
  }

  private async take(isWanted: (outline: AnalysisCache["analyses"][number]) => boolean): Promise<void> {
    const { cache, withdrawn, isVisible } = this.options;
    const wanted = cache.analyses.filter((each) => cache.has(each.path) && isVisible(each.session) && isWanted(each));
    this.more ||= wanted.length > MOST_RECORDS;
    for (const { path } of wanted.slice(-MOST_RECORDS).filter((each) => !this.read.has(each.path))) {
      await this.pace();
      this.read.set(path, workIn(retellable(withGapsMarked(cache.readWhole(path).events), withdrawn)));
    }
  }
}

function workIn(events: RecordedEvent[]): Omit<RecordedWork, "more"> {
  const [edits, commits]: [ExplainedEdit[], Committing[]] = [[], []];
  let [requests, committed] = [0, 0];
  for (const stretch of stretchesOf(inTimeOrder(events))) {
    const request = unlessBlank(stretch.request);
    if (stretch.request) requests += request ? 1 : Infinity;
    for (const { request: said, steps, reply } of stretch.turns) {
      const turn = { request, followUp: said === stretch.request ? undefined : said, reply: unlessBlank(reply) };
      for (const step of steps) {
        if (step.type === "file") edits.push({ ...step, turn });
        if (step.type !== "git" || step.operation !== "commit") continue;
        commits.push({ ...step, turn, isOnlyWork: requests === 1 && edits.length === committed });
        [requests, committed] = [0, edits.length];
      }
    }
  }
  return { edits, commits };
}

/** A gap counts as a withdrawn request, since release 0.2.0 left no more of an erased one. */
function withGapsMarked(events: RecordedEvent[]): RecordedEvent[] {
  return events.flatMap((event, at): RecordedEvent[] => {
    const followsGap = at > 0 && event.source.startLine > events[at - 1].source.endLine + 2;
    return followsGap ? [{ ...event, type: "message", role: "user", text: "", recalled: false }, event] : [event];
  });
}

function unlessBlank(message?: RecordedEvent<"message">): RecordedEvent<"message"> | undefined {
  return message?.text ? message : undefined;
}
