import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startEditor } from "../test/editor/support/start-editor";
import { Workbench } from "../test/editor/support/workbench";
import { copyCorpus } from "./corpus";

const ENTRIES = 10_000;
const IDLE_MS = 30_000;
/** Reading comes first and keeps the host busiest. Embedding goes on evenly for many minutes, and more of it would only thin out the worst delays. */
const MOST_SECONDS = 100;

const { server, stop } = await startEditor();
try {
  const folder = join(server.scratch, "project");
  mkdirSync(join(folder, "memory"), { recursive: true });
  writeFileSync(join(folder, "memory/MEMORY.md"), "- The first note.\n");
  const entries = copyCorpus(process.argv[2] ?? "node_modules", join(server.scratch, "notes"), ENTRIES);
  const workbench = await Workbench.open(server, folder);
  const untilStatus = async (isBusy: boolean): Promise<void> => {
    for (let second = 0; second < MOST_SECONDS && /reading|indexing|model|keyword only/.test(await workbench.status()) !== isBusy; second++) await sleep(1000);
  };
  const measure = async (phase: string, work: () => Promise<unknown>): Promise<number> => {
    writeFileSync(join(server.scratch, "phase"), phase);
    await sleep(500);
    const start = Date.now();
    await work();
    return (Date.now() - start) / 1000;
  };

  await workbench.showSidebar();
  await workbench.command("Test: Measure Delay");
  await workbench.command("Memory: Open Panel");
  await untilStatus(false);
  // Start-up work would make the idle host look worse than it is.
  await sleep(IDLE_MS);
  await measure("idle", () => sleep(IDLE_MS));
  const seconds = await measure("indexing", async () => {
    renameSync(join(server.scratch, "notes"), join(folder, "memory/notes"));
    await untilStatus(true);
    await untilStatus(false);
  });
  await measure("end", () => sleep(500));
  const reached = await workbench.status();
  await workbench.close();

  const { idle, indexing } = JSON.parse(readFileSync(join(server.scratch, "delay.json"), "utf8"));
  console.log(`Event-loop delay of the extension host, in ms, over ${seconds.toFixed(0)} s of indexing ${entries} entries, up to "${reached}":`);
  console.table({ idle, indexing });
  console.log(`99th percentile: ${(indexing.p99 / idle.p99).toFixed(2)} times the idle host's. The target is at most 2.`);
} finally {
  stop();
}
