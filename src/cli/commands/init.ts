import type { Command } from "commander";
import type { Session } from "../session";

export function addInit(program: Command, session: Session): void {
  program
    .command("init")
    .description("create the memory folder, and agree to recording in this clone")
    .action(async () => {
      const memory = await session.open();
      const result = await memory.init();
      await memory.setRecording("agree");
      session.print(result, ({ path, created }) =>
        created.length === 0
          ? `${path}/ is already a memory.`
          : `Created ${created.join(" and ")}.\nPut Markdown notes in ${path}/ or use \`memory remember\`, then run \`memory index\`.\nThe editor may now record commands and edits here, on this machine only. \`memory pause\` stops that.`,
      );
      await session.warnOfDocker();
    });
}
