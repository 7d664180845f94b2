import { mergeDiffs } from "../capture/diffs";
import type { Recorded } from "../capture/recorded";
import { groupBy } from "../core/grouping";
import { DAY_MS } from "../core/local-time";
import { pacer } from "../core/pace";
import type { Fix, FixResult, Source } from "../core/recall-api";
import { newLastingId } from "../store/entry-id";
import { convertingPaths, readJson, writeJson } from "../store/json-file";
import type { Layout } from "../store/layout";
import { contentHash } from "../text/hashes";
import { LONGEST_WAIT_MS } from "./fixes/episodes";
import { findFixes, type ProvenFix } from "./fixes/find-fixes";
import type { RecordShelf } from "./record-shelf";

/** A fix with what the archivist needs besides what people are shown. */
export interface FiledFix {
  fix: Fix;
  /** The failure's excerpt, for matching. */
  output: string;
  routine: boolean;
  session: string;
  /** A checkout or an install changed many files on the way. */
  manyFiles: boolean;
  /** Another error came next, and needed a cure of its own before the pass. */
  isPartial?: boolean;
  sources: { failure: Source; changes: Source[]; proof: Source };
}

export type FiledFlake = FixResult["flaky"][number] & { output: string; session: string; sources: Source[] };

interface Day {
  stamp: string;
  fixes: FiledFix[];
  flaky: FiledFlake[];
}

const LOOK_BACK_DAYS = LONGEST_WAIT_MS / DAY_MS;
const FILE = "fixes.json";

/** Fixes are found over all agents' events together, since one may fail, another edit and the first pass. Each day's are kept until its records change. */
export class FixBook {
  readonly fixes: FiledFix[];
  readonly flaky: FiledFlake[];

  private constructor(
    private readonly layout: Layout,
    private readonly days: Record<string, Day>,
    private readonly isChanged: boolean,
  ) {
    this.fixes = Object.values(days).flatMap(({ fixes }) => fixes);
    this.flaky = Object.values(days).flatMap(({ flaky }) => flaky);
  }

  static async open(layout: Layout, shelf: RecordShelf): Promise<FixBook> {
    const [days, pace] = [{} as Record<string, Day>, pacer()];
    const saved =
      readJson<Record<string, Day | undefined>>(
        layout.localFile(FILE),
        convertingPaths((path) => layout.fromPortable(path)),
      ) ?? {};
    const busy = shelf.analyses.filter(({ path, commands, files }) => shelf.has(path) && commands + files.length > 0);
    const dayOf = (time: number): number => Math.floor(time / DAY_MS);
    const read = new Map<string, Recorded[]>();
    for (const day of new Set(busy.flatMap(({ commandDays }) => commandDays).sort((one, other) => one - other))) {
      const window = busy.filter(({ start, end }) => dayOf(start) <= day && dayOf(end) >= day - LOOK_BACK_DAYS);
      if (!window.some(({ failures }) => failures > 0)) continue;
      const stamp = contentHash(window.map(({ path }) => `${layout.portable(path)} ${shelf.shelved.get(path)?.stamp}`).join());
      for (const path of read.keys()) if (!window.some((each) => each.path === path)) read.delete(path);
      const eventsOf = (path: string): Recorded[] => read.get(path) ?? (read.set(path, shelf.read(path).events).get(path) as Recorded[]);
      const within = ({ time }: Recorded): boolean => dayOf(time) <= day && dayOf(time) >= day - LOOK_BACK_DAYS;
      const known = saved[day];
      for (const { path } of known?.stamp === stamp ? [] : window) await pace().then(() => eventsOf(path));
      days[day] = known?.stamp === stamp ? known : { stamp, ...provenOn(day, window.flatMap(({ path }) => eventsOf(path)).filter(within)) };
    }
    return new FixBook(layout, days, JSON.stringify(days) !== JSON.stringify(saved));
  }

  /** Only under the archivist's lock. */
  save(): void {
    if (this.isChanged)
      writeJson(this.layout.localFile(FILE), this.days, { replace: convertingPaths((path) => this.layout.portable(path)) });
  }
}

function provenOn(day: number, events: Recorded[]): Omit<Day, "stamp"> {
  const { fixes, flaky } = findFixes(events.sort((one, other) => one.time - other.time));
  const isToday = ({ proof }: { proof: Recorded }): boolean => Math.floor(proof.time / DAY_MS) === day;
  return {
    fixes: fixes.filter(isToday).map(file),
    flaky: flaky.filter(isToday).map((run) => ({
      ...outcomeOf(run),
      output: run.failure.output,
      session: run.proof.session,
      sources: [run.failure.source, run.proof.source],
    })),
  };
}

function outcomeOf({ failure, proof, error }: Pick<ProvenFix, "failure" | "proof" | "error">): FixResult["flaky"][number] {
  const reference = ({ source }: Recorded): string => `${source.path}:${source.startLine}`;
  // Without a `| tail` that only one of the runs had.
  const command = failure.command.startsWith(proof.command) ? proof.command : failure.command;
  return { command, error, time: new Date(proof.time).toISOString(), source: reference(failure), proof: reference(proof) };
}

function file(proven: ProvenFix): FiledFix {
  const { failure, proof, changes, steps, bulk, routine, isPartial } = proven;
  const diffs = Array.from(
    groupBy(changes, ({ path }) => path),
    ([path, edits]) => ({ path, diff: edits.map(({ diff }) => diff).reduce(mergeDiffs) }),
  );
  const id = newLastingId(
    JSON.stringify([failure.agent, failure.session, failure.time, failure.command, failure.output, changes[0]?.path]),
  );
  return {
    fix: {
      id,
      ...outcomeOf(proven),
      files: diffs.map(({ path }) => path),
      diffs,
      steps: steps.map(({ command }) => command),
      agent: proof.agent,
    },
    output: failure.output,
    routine,
    session: proof.session,
    isPartial,
    manyFiles: bulk.length > 0,
    sources: { failure: failure.source, changes: [...changes, ...steps, ...bulk].map(({ source }) => source), proof: proof.source },
  };
}
