import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startEditor } from "../test/editor/support/start-editor";
import { Workbench } from "../test/editor/support/workbench";
import { copyCorpus } from "./corpus";

const ENTRIES = 10_000;
const IDLE_MS = 30_000;
/** Reading and digesting come first, and keep the machine busiest. */
const FIRST_MS = 100_000;

const { server, stop } = await startEditor();
try {
  const folder = join(server.scratch, "project");
  mkdirSync(join(folder, "memory"), { recursive: true });
  writeFileSync(join(folder, "memory/MEMORY.md"), "- The first note.\n");
  const entries = copyCorpus(process.argv[2] ?? "node_modules", join(server.scratch, "notes"), ENTRIES);
  const workbench = await Workbench.open(server, folder);
  const untilIndexed = async (): Promise<void> => {
    for (let status; /reading|indexing|model|keyword only/.test((status = await workbench.status())); await sleep(5000)) console.error(status.trim());
  };
  const measure = async (...phases: string[]): Promise<void> => {
    writeFileSync(join(server.scratch, "phases.new"), JSON.stringify(phases));
    renameSync(join(server.scratch, "phases.new"), join(server.scratch, "phases"));
    await sleep(500);
  };

  await workbench.showSidebar();
  await workbench.command("Test: Measure Delay");
  await workbench.command("Memory: Open Panel");
  await untilIndexed();
  // Start-up work would make the idle host look worse than it is.
  await sleep(IDLE_MS);
  await measure("idle");
  await sleep(IDLE_MS);
  await measure("first 100 s", "indexing");
  const start = Date.now();
  renameSync(join(server.scratch, "notes"), join(folder, "memory/notes"));
  await sleep(FIRST_MS);
  await measure("indexing");
  await untilIndexed();
  await measure();
  await workbench.close();

  const figures: Record<string, { p99: number }> = JSON.parse(readFileSync(join(server.scratch, "delay.json"), "utf8"));
  console.log(`Event-loop delay of the extension host, in ms, while ${entries} entries were indexed in ${Math.round((Date.now() - start) / 1000)} s:`);
  console.table(Object.fromEntries(Object.entries(figures).map(([phase, each]) => [phase, { ...each, "p99 over idle": (each.p99 / figures.idle.p99).toFixed(2) }])));
} finally {
  stop();
}
