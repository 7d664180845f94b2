import { existsSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { run } from "../../scripts/run.mjs";
import { Data } from "./data";
import { MEASURES, type Row } from "./measures";
import { PROBE_FLAG, proberOf, runProbe } from "./probes";

const [folder, ...names] = process.argv.slice(2);

if (folder === PROBE_FLAG) {
  await runProbe(names[0]);
} else if (!folder || !existsSync(folder) || names.some((name) => !Object.hasOwn(MEASURES, name))) {
  console.error(`Usage: npm run bench -- FOLDER [MEASURE...]\nFOLDER holds English Markdown. The measures are ${Object.keys(MEASURES).join(", ")}.`);
  process.exitCode = 2;
} else {
  const chosen = names.length > 0 ? names : Object.keys(MEASURES);
  if (chosen.includes("keyword") && !existsSync("bench/peers/node_modules/libsql")) {
    run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: "bench/peers" });
  }
  const [probe, builds] = [proberOf(await Data.from(folder)), new Map<number, number>()];
  const built = (count: number): number => builds.get(count) ?? (builds.set(count, probe("build", count)).get(count) as number);
  const lines = chosen.flatMap((name) => {
    console.error(`Measuring ${name}`);
    const measured = MEASURES[name]({ probe, built }).map(lineOf);
    console.error(measured.join("\n"));
    return measured;
  });
  console.log(`\nNode ${process.versions.node}, ${process.platform}-${process.arch}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
  console.log(["| Measure | Here | Beside | Ratio | Target | Met |", "|---|---|---|---|---|---|", ...lines].join("\n"));
  console.log("\nThe editor's event-loop delay is measured by `npm run bench:editor`.");
}

function lineOf({ measure, ours, beside, ratio, target, met }: Row): string {
  return `| ${[measure, ours, beside, ratio, target, met ? "yes" : "**no**"].join(" | ")} |`;
}
