import type { Timing } from "../core/api";

/** How long each stage has taken, over all its runs in this process. */
export class StageTimings {
  private readonly stages = new Map<string, Omit<Timing, "mean">>();

  add(stage: string, startedAt: number): void {
    const ms = performance.now() - startedAt;
    const { count, total, min, max } = this.stages.get(stage) ?? { count: 0, total: 0, min: ms, max: ms };
    this.stages.set(stage, { count: count + 1, total: total + ms, min: Math.min(min, ms), max: Math.max(max, ms) });
  }

  summary(): Record<string, Timing> {
    return Object.fromEntries(Array.from(this.stages, ([stage, each]) => [stage, { ...each, mean: each.total / each.count }]));
  }
}
