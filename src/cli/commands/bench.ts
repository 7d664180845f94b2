import type { Command } from "commander";
import { examples, warnOf } from "../output";
import type { Session } from "../session";

export function addBench(program: Command, session: Session): void {
  program
    .command("bench")
    .description("score a profile, or all with --profile all, on labelled questions in a scratch folder")
    .argument("<dataset>", "LoCoMo's JSON, or a suite with one workspace a line; either may be gzipped")
    .addHelpText("after", examples("memory bench locomo10.json --profile all", "memory bench suite.jsonl.gz --model none --json"))
    .action(async (file: string) => {
      const [{ readDataset }, { runBench }, { formatReport }] = await Promise.all([
        import("../bench/dataset"),
        import("../bench/run-bench"),
        import("../bench/format-report"),
      ]);
      const report = await runBench(readDataset(file), session);
      session.print(report, formatReport);
      if (!session.json) warnOf(report.warnings);
    });
}
