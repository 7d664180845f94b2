import { expect, test, vi } from "vitest";
import { fixTool } from "../../src/tools/fix-tool";
import { callTool } from "../../src/tools/tools";
import { toolMemory } from "../../src/vscode/tools/tool-memory";

test("in the editor too, a fix is looked up for the caller's own session", async () => {
  const call = vi.fn().mockResolvedValue({ fixes: [], flaky: [] });
  const folders = async () => [{ prefix: "", path: "/shop", memory: toolMemory({ call }) }];
  await callTool(fixTool, { error: "ERR_POOL_TIMEOUT", session: "s1" }, { client: "copilot", folders });
  expect(call.mock.calls).toEqual([["fix", "ERR_POOL_TIMEOUT", "s1"]]);
});
