import { isInOwnRun } from "../../agents/headless/own-run";
import type { Memory } from "../../api/memory";
import { MemoryError } from "../../platform/errors";
import type { CommandRun, Program } from "../command-run";
import { examples } from "../output";

export function addMcp(program: Program, session: CommandRun): void {
  program
    .command("mcp")
    .description("serve the memory tools to an agent over MCP, on stdio; `memory setup` tells the agent to run this")
    .addHelpText("after", examples("memory mcp --workspace ~/code/shop"))
    .action(async () => {
      if (isInOwnRun()) throw new MemoryError("disabled", "Memory serves no tools to its own background run.");
      const { MODEL_IDLE_MS, serve } = await import("../../mcp/serve");
      const open = (workspace: string): Promise<Memory> => {
        program.setOptionValue("workspace", workspace);
        return session.open({ watch: true, modelIdleMs: MODEL_IDLE_MS });
      };
      await serve(
        { open, close: () => session.close() },
        program.getOptionValue("workspace") === undefined ? undefined : session.workspace,
      );
      // Neither an open stdin nor work that outlasted its grace may keep the process.
      process.exit(0);
    });
}
