import { rmSync } from "node:fs";
import { groupBy } from "../../platform/grouping";
import { readJson, writeJson } from "../../platform/json-file";
import { listFolder } from "../../platform/list-folder";
import { once } from "../../platform/once";
import { pacer } from "../../platform/pace";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import type { Day, FixDays } from "./fix-days";
import { briefOf, KnownFix, type Brief } from "./known-fix";
import { idInUse, type Proven, type StoredFlake } from "./stored-fix";

const FOLDER = ARCHIVIST_FILES.fixes;
const DAYS_IN_MONTH = 30;

interface DayInBrief {
  day: number;
  stamp: string;
  briefs: Brief[];
  /** The sessions that had a flaky run. */
  flakyIn: string[];
  /** The records that its fixes and flaky runs cite, in their portable form. */
  cited: string[];
}

/** Its stamp stands for all that decides its days. */
interface Month {
  stamp: string;
  days: DayInBrief[];
}

/** A session's flaky runs on one day. */
export interface Flakes {
  session: string;
  stamp: string;
  runs: () => StoredFlake[];
}

/** Every fix, oldest first. One file holds a month's in brief, and is taken as it is while that month's records are unchanged. */
export class FixStore {
  readonly fixes: KnownFix[] = [];
  readonly flaky: Flakes[] = [];
  private readonly days: DayInBrief[] = [];
  /** By the name of the file. */
  private readonly months = new Set<string>();
  private readonly unsaved = new Map<string, Month>();
  private readonly cited = once(() => new Set(this.days.flatMap(({ cited }) => cited)));

  private constructor(
    private readonly layout: Layout,
    private readonly fixDays: FixDays,
  ) {}

  static async open(layout: Layout, fixDays: FixDays, isInUse: (id: string) => boolean): Promise<FixStore> {
    const store = new FixStore(layout, fixDays);
    for (const [month, numbers] of groupBy(fixDays.numbers, (day) => String(Math.floor(day / DAYS_IN_MONTH))))
      for (const day of await store.daysIn(`month-${month}.json`, numbers)) store.add(day, isInUse);
    return store;
  }

  cites(path: string): boolean {
    return this.cited().has(this.layout.portable(path));
  }

  /** Only under the archivist's lock. */
  save(): void {
    const { layout } = this;
    this.fixDays.save(this.days.map(({ day }) => day));
    for (const { name } of listFolder(layout.localFile(FOLDER)))
      if (/^month--?\d+\.json$/.test(name) && !this.months.has(name)) rmSync(layout.localFile(FOLDER, name), { force: true });
    for (const [name, month] of this.unsaved) writeJson(layout.localFile(FOLDER, name), month);
    this.unsaved.clear();
    // Release 0.2.0 kept all months there, and it would outlive an erasure.
    rmSync(layout.localFile("fixes.json"), { force: true });
  }

  private async daysIn(name: string, numbers: number[]): Promise<DayInBrief[]> {
    const [{ layout, fixDays }, pace] = [this, pacer()];
    this.months.add(name);
    const stamp = fixDays.stampOfDays(numbers[0], numbers[numbers.length - 1]);
    const saved = readJson<Month>(layout.localFile(FOLDER, name));
    const known = Array.isArray(saved?.days) ? saved.days.filter((each) => Array.isArray(each?.briefs) && fixDays.isSaved(each.day)) : [];
    if (saved?.stamp === stamp && known.length === saved.days?.length) return known;
    const days: DayInBrief[] = [];
    for (const day of numbers.flatMap((number) => fixDays.dayOf(number) ?? [])) {
      await pace();
      days.push(
        known.find((each) => each.day === day.day && each.stamp === day.stamp) ?? inBrief(day, await fixDays.pacedProvenOn(day), layout),
      );
    }
    this.unsaved.set(name, { stamp, days });
    return days;
  }

  private add(inBrief: DayInBrief, isInUse: (id: string) => boolean): void {
    const { day, stamp } = inBrief;
    const proven = once(() => this.fixDays.provenOn(day, stamp));
    const whole = { stamp, fixes: () => proven().fixes };
    this.days.push(inBrief);
    for (const brief of inBrief.briefs) this.fixes.push(new KnownFix(idInUse(brief[0].split(" "), isInUse), brief, whole));
    for (const session of inBrief.flakyIn)
      this.flaky.push({ session, stamp, runs: () => proven().flaky.filter((run) => run.session === session) });
  }
}

function inBrief({ day, stamp }: Day, { fixes, flaky }: Proven, layout: Layout): DayInBrief {
  const sources = [
    ...fixes.flatMap(({ sources }) => [sources.failure, sources.proof, ...sources.changes]),
    ...flaky.flatMap(({ sources }) => sources),
  ];
  return {
    day,
    stamp,
    briefs: fixes.map(briefOf),
    flakyIn: [...new Set(flaky.map(({ session }) => session))],
    cited: [...new Set(sources.map(({ path }) => layout.portable(path)))],
  };
}
