import type { Command } from "commander";
import type { Session } from "../session";

export function addInit(program: Command, session: Session): void {
  program
    .command("init")
    .description("create the memory folder")
    .action(async () => {
      session.print(await (await session.open()).init(), ({ path, created }) =>
        created.length === 0
          ? `${path}/ is already a memory.`
          : `Created ${created.join(" and ")}.\nPut Markdown notes in ${path}/ or use \`memory remember\`, then run \`memory index\`.`,
      );
    });
}
