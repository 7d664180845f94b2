import type { StageTrace } from "../core/api";
import { causeOf } from "../core/errors";

/** Times every step. A step that runs once per entry gets one line, with its times added up. */
export class Trace {
  private readonly lines = new Map<string, StageTrace & { runs: number }>();

  record(stage: string, step: string, startedAt: number, input: string, output: string, error?: unknown): void {
    const earlier = this.lines.get(`${stage} ${step}`);
    const ms = performance.now() - startedAt + (earlier?.ms ?? 0);
    const runs = (earlier?.runs ?? 0) + 1;
    this.lines.set(`${stage} ${step}`, {
      stage,
      step,
      ms,
      input,
      output,
      runs,
      error: error === undefined ? earlier?.error : causeOf(error),
    });
  }

  get steps(): StageTrace[] {
    return [...this.lines.values()].map(({ runs, ms, input, ...line }) => ({
      ...line,
      input: runs > 1 ? `${runs} runs, the last with ${input}` : input,
      ms: Number(ms.toFixed(3)),
    }));
  }
}
