import { setTimeout as sleep } from "node:timers/promises";

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}

/** The median time of one call, after calls that are not timed. */
export async function medianTime<Input>(warmUp: Input[], inputs: Input[], work: (input: Input) => unknown): Promise<number> {
  const times: number[] = [];
  for (const input of [...warmUp, ...inputs]) times.push(await timed(() => work(input)));
  return median(times.slice(warmUp.length));
}

/** The live heap and every buffer outside it, in megabytes. */
export async function megabytesInUse(): Promise<number> {
  // Buffers are freed on another thread, some time after a collection.
  for (let round = 0; round < 3; round++) await sleep(50, globalThis.gc?.());
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}
