import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { connectedLauncher, userLauncher } from "../../agents/hook/command-line";
import { HOSTS } from "../../agents/hosts/all";
import { DELETED_NOTE_DAYS } from "../../api/backups";
import { formatBytes } from "../../api/limits";
import { localDay } from "../../platform/local-time";
import { count } from "../../platform/strings";
import { recorderOf } from "../../workspace/memory-folder";
import type { CommandRun, Program } from "../command-run";
import { examples, printable, warn } from "../output";

export function addBackupAndRestore(program: Program, session: CommandRun): void {
  program
    .command("backup")
    .description("write the notes, records, digests and decisions to one zip file")
    .argument("<file>")
    .option("--personal", "write your personal notes instead, which no project's backup holds")
    .addHelpText("after", examples("memory backup ~/shop-memory.zip"))
    .action(async (file: string, { personal }: { personal?: boolean }) => {
      const result = await (await session.open()).backup(resolve(file), { personal });
      session.print(result, ({ files, bytes }) =>
        printable(
          `Wrote ${count(files, "file")} to ${file} (${formatBytes(bytes)}). It holds your ${personal ? "personal notes" : "recorded work"}, so keep it out of git.`,
        ),
      );
    });
  program
    .command("restore")
    .description("add a backup to this memory or, with no file, bring back what `git clean` removed")
    .argument("[file]")
    .option("--deleted [note...]", `bring back these deleted notes, or all of them. They are kept for ${DELETED_NOTE_DAYS} days`)
    .option("--personal", "add a backup of your personal notes to those you have")
    .option("--discard", "give up what was removed, instead")
    .addHelpText("after", examples("memory restore", "memory restore --deleted memory/plan.md", "memory restore ~/shop-memory.zip"))
    .action(
      async (
        file: string | undefined,
        { discard, deleted, personal }: { personal?: boolean; discard?: boolean; deleted?: true | string[] },
      ) => {
        const memory = await session.open();
        const result = await memory.restore({ file: file && resolve(file), personal, discard, deleted: deleted === true ? [] : deleted });
        const kept = file === undefined ? await memory.deletedNotes() : [];
        session.print({ ...result, deleted: kept }, ({ restored, beside }) => {
          const amount = restored.length + beside.length;
          const nothing = kept.length > 0 ? [] : ["Nothing was missing."];
          const done = discard ? ["Nothing waits to be restored now."] : amount > 0 ? [`Restored ${count(amount, "file")}.`] : nothing;
          const both = beside.map((path) => `${path} differs from the file next to it, so both are kept.`);
          return [...done, ...both, ...deletedLines(kept)].map(printable).join("\n");
        });
        if (personal) {
          const waiting = (await memory.lessons({ personal })).filter(({ unconfirmed }) => unconfirmed).length;
          if (waiting > 0)
            warn(`Agents are not given ${count(waiting, "note")} until you confirm each in a terminal. See \`memory lessons --personal\`.`);
          return;
        }
        warnOfLostHooks(session.workspace, result.restored);
        if (result.restored.length > 0) await session.warnOfMissingVectors();
      },
    );
}

function deletedLines(notes: { path: string; time: string }[]): string[] {
  if (notes.length === 0) return [];
  return [
    `${count(notes.length, "deleted note")} can be brought back with \`memory restore --deleted [NOTE]\`:`,
    ...notes.map(({ path, time }) => `  ${localDay(new Date(time))}  ${path}`),
  ];
}

/** Git does not track an agent's hook file as a rule, so a clean or a new clone lacks it, and recording has stopped. */
function warnOfLostHooks(workspace: string, restored: string[]): void {
  for (const host of HOSTS.filter((each) => restored.some((path) => recorderOf(path) === each.name))) {
    const launcher = connectedLauncher(realpathSync.native(workspace), host) ?? userLauncher(host);
    if (launcher === undefined)
      warn(`warning: ${host.title}'s records are back, but its hooks are missing here. \`memory setup ${host.name}\` connects it.`);
  }
}
