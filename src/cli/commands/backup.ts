import { resolve } from "node:path";
import type { Command } from "commander";
import { HOST_TITLES, HOSTS } from "../../agents/hosts";
import { formatBytes } from "../../engine/core/limits";
import { count } from "../../engine/core/strings";
import { examples, printable, warn } from "../output";
import type { Session } from "../session";

export function addBackupAndRestore(program: Command, session: Session): void {
  program
    .command("backup")
    .description("write the notes, records, digests and decisions to one zip file")
    .argument("<file>")
    .addHelpText("after", examples("memory backup ~/shop-memory.zip"))
    .action(async (file: string) => {
      const result = await (await session.open()).backup(resolve(file));
      session.print(result, ({ files, bytes }) =>
        printable(`Wrote ${count(files, "file")} to ${file} (${formatBytes(bytes)}). It holds your recorded work, so keep it out of git.`),
      );
    });
  program
    .command("restore")
    .description("add a backup to this memory or, with no file, bring back what `git clean` removed")
    .argument("[file]")
    .option("--discard", "give up what was removed, instead")
    .addHelpText("after", examples("memory restore", "memory restore ~/shop-memory.zip"))
    .action(async (file: string | undefined, { discard }: { discard?: boolean }) => {
      const result = await (await session.open()).restore({ file: file && resolve(file), discard });
      session.print(result, ({ restored, beside }) => {
        if (discard) return "Nothing waits to be restored now.";
        const done =
          restored.length + beside.length > 0 ? `Restored ${count(restored.length + beside.length, "file")}.` : "Nothing was missing.";
        return [done, ...beside.map((path) => printable(`${path} differs from the file next to it, so both are kept.`))].join("\n");
      });
      await warnOfLostHooks(session.workspace, result.restored);
      if (result.restored.length > 0) await session.warnOfMissingVectors();
    });
}

/** Git does not track an agent's hook file as a rule, so a clean or a new clone lacks it, and recording has stopped. */
async function warnOfLostHooks(workspace: string, restored: string[]): Promise<void> {
  const { lacksHooks } = await import("../../agents/setup/setup");
  for (const host of HOSTS.filter((each) => restored.some((path) => path.includes(`/raw/${each}/`)))) {
    if (await lacksHooks(workspace, host))
      warn(`warning: ${HOST_TITLES[host]}'s records are back, but its hooks are missing here. \`memory setup ${host}\` connects it.`);
  }
}
