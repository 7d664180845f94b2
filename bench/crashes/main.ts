import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crashRun } from "./crash-run";

const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
if (![kills, seed].every((value) => Number.isInteger(value) && value > 0)) throw new Error("Usage: npm run test:crashes -- [KILLS] [SEED]");

const folder = realpathSync(mkdtempSync(join(tmpdir(), "memory-crashes-")));
const report = await crashRun(folder, { seed, kills });
console.log(report);
if (report.faults.length === 0) rmSync(folder, { recursive: true, force: true });
else {
  console.log(`The workspace is kept in ${folder}.`);
  process.exitCode = 1;
}
