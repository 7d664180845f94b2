import { randomPicker } from "../speed/random";
import { ACTIONS, type Scene } from "./actions";
import { inspect, leftovers } from "./inspect";
import { Rig, type Death } from "./rig";

export interface CrashReport {
  runs: number;
  /** By command. */
  kills: Record<string, number>;
  acknowledged: number;
  faults: string[];
}

const WRITERS = 4;
/** A hook gives way after eight seconds, which a loaded machine can take. Its event is then not acknowledged. */
export const GAVE_UP = /took too long/;

/** The seed settles each writer's commands and deaths. How the writers interleave is up to the machine. */
export async function crashRun(folder: string, { seed, kills }: { seed: number; kills: number }): Promise<CrashReport> {
  const rig = new Rig(folder);
  const report: CrashReport = { runs: 0, kills: {}, acknowledged: 0, faults: [] };
  const shared: Omit<Scene, "pick"> = { workspace: rig.workspace, promises: new Map(), notes: [], faults: report.faults };
  await rig.json("init");

  async function write(pick: Scene["pick"]): Promise<void> {
    for (let left = Math.ceil(kills / WRITERS); left > 0; ) {
      const { args, input, steps, isSentAgain, acknowledge } = ACTIONS[pick(ACTIONS.length)]({ ...shared, pick });
      const death: Death = pick(8) === 0 ? { afterMs: pick(600) } : { atWrite: 1 + pick(steps * 1.3) };
      let outcome = await rig.run(args, input, pick(3) === 0 ? undefined : death);
      report.runs++;
      if (outcome.killed) {
        report.kills[args[0]] = (report.kills[args[0]] ?? 0) + 1;
        left--;
        if (!isSentAgain || pick(3) === 0) continue;
        outcome = await rig.run(args, input);
        report.runs++;
      }
      if (outcome.answer !== undefined) acknowledge?.(outcome.answer);
      else if (!GAVE_UP.test(outcome.complaint)) return void report.faults.push(`${args[0]} failed: ${outcome.complaint.trim()}`);
    }
  }

  const seeds = randomPicker(seed);
  await Promise.all(Array.from({ length: WRITERS }, () => write(randomPicker(seeds(2 ** 32)))));
  await rig.json("remember", "The writers have stopped");
  report.faults.push(...leftovers(rig), ...(await inspect(rig, shared.promises)));
  return { ...report, acknowledged: [...shared.promises.values()].filter((promised) => promised !== "open").length };
}
