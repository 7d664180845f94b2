import { isCommitPath } from "../../api/commits";
import type { Erased } from "../../api/archive";
import { MemoryError } from "../../platform/errors";
import { count } from "../../platform/strings";
import { isPersonalPath } from "../../platform/user-paths";
import type { CommandRun, Program } from "../command-run";
import { saysYes } from "../input";
import { examples, printable, warn } from "../output";

const MOST_LISTED = 15;

export function addErase(program: Program, session: CommandRun): void {
  program
    .command("erase")
    .description("delete for good, from records, digests and the index")
    .argument("[id]", "an entry's id, from a search")
    .option("--matching <text>", "everything recorded that holds this text, in any letter case")
    .option("--since <time>", "everything recorded since then, such as 10m or today")
    .option("--yes", "do not ask first")
    .addHelpText("after", examples("memory erase --since 10m", 'memory erase --matching "internal.example.com" --yes'))
    .action(async (id: string | undefined, { yes, ...what }: { matching?: string; since?: string; yes?: boolean }) => {
      const memory = await session.open();
      const plan = yes ? undefined : await memory.erase({ id, ...what });
      if (plan && plan.items.length > 0) await confirm(plan);
      const result = plan?.items.length === 0 ? plan : await memory.erase({ id, ...what, confirmed: true });
      session.print(result, ({ items }) =>
        items.length === 0
          ? "Nothing recorded matches."
          : `Erased ${count(items.length, "item")}, and what was made from ${items.length === 1 ? "it" : "them"}.`,
      );
      for (const path of result.left)
        warn(
          printable(
            isCommitPath(path)
              ? `warning: the commit ${path} also holds the text. Only git can remove it, and \`memory forget ${path}\` hides it here.`
              : `warning: ${path} also holds the text, or was shared from it. It is a person's note, so edit it or erase its entry by id.`,
          ),
        );
      if (result.items.some(({ path }) => !isPersonalPath(path))) await session.warnOfMissingVectors();
    });
}

async function confirm({ items }: Erased): Promise<void> {
  const amount = count(items.length, "item");
  for (const { path, startLine, text } of items.slice(0, MOST_LISTED)) warn(printable(`${path}:${startLine}\n   ${text}`));
  if (items.length > MOST_LISTED) warn(`and ${items.length - MOST_LISTED} more`);
  if (!process.stdin.isTTY) throw new MemoryError("usage", `This would erase ${amount} for good. Add --yes to go ahead.`);
  if (!(await saysYes(`Erase ${amount} for good?`))) throw new MemoryError("cancelled", "Nothing was erased.");
}
