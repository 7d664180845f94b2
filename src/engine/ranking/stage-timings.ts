import { existsSync } from "node:fs";
import { joinedTiming, STAGES, type Stage, type Timing } from "../../api/profiles";
import { readJson } from "../../platform/json-file";
import type { Storage } from "../index/storage";

const FILE = "timings.json";

/** How long each stage of each profile has taken in real use, by every process. Two that save at once may lose a few runs. */
export class StageTimings {
  private unsaved = new Map<string, Timing>();

  constructor(private readonly storage: Storage) {}

  add(profile: string, stage: Stage, startedAt: number): void {
    const [key, ms] = [`${profile} ${stage}`, performance.now() - startedAt];
    this.unsaved.set(key, joinedTiming(this.unsaved.get(key), { count: 1, total: ms, min: ms, max: ms }));
  }

  summary(profile: string): Record<string, Timing> {
    const all = this.all();
    return Object.fromEntries(
      STAGES.flatMap((stage) => {
        const timing = all.get(`${profile} ${stage}`);
        return timing ? [[stage, timing]] : [];
      }),
    );
  }

  save(): void {
    try {
      if (this.unsaved.size === 0 || !existsSync(this.storage.dir)) return;
      this.storage.write([FILE], JSON.stringify(Object.fromEntries(this.all())));
      this.unsaved = new Map();
    } catch {
      // Saving the index reports a folder that cannot be written.
    }
  }

  private all(): Map<string, Timing> {
    const saved = Object.entries(this.storage.read([FILE], (file) => readJson<Record<string, Timing | null>>(file)) ?? {});
    const isSound = (sums: Timing | null): sums is Timing =>
      sums !== null && [sums.count - 1, sums.total, sums.min, sums.max].every((each) => typeof each === "number" && each >= 0);
    const all = new Map(saved.flatMap(([key, sums]) => (isSound(sums) ? [[key, joinedTiming(undefined, sums)] as const] : [])));
    for (const [key, sums] of this.unsaved) all.set(key, joinedTiming(all.get(key), sums));
    return all;
  }
}
