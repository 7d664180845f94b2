import { expect, test } from "vitest";
import type { FileSummary, Status } from "../../src/engine/core/api";
import type { RemoteMemory } from "../../src/vscode/host/engine-host";
import { topNodes } from "../../src/vscode/sidebar/top-nodes";
import type { TreeNode } from "../../src/vscode/sidebar/tree-node";
import { hit, root } from "./samples";

const file = (path: string, day: string, fields: Partial<FileSummary> = {}): FileSummary => ({ path, layer: "note", title: "", timestamp: `${day}T12:00:00Z`, entries: 0, ...fields });

function holding(name: string, files: FileSummary[], status: Partial<Status> = {}) {
  const entries = [hit({ title: "Rules", text: "- Use **pnpm**." }), hit({ title: "Rules", text: "- No Fridays." }), hit({ title: "Rules > Pool", text: "Twenty." })];
  const memory = { call: async (method: string) => (method === "files" ? files : entries) } as RemoteMemory;
  return { ...root(name, { files: files.length, entries: files.length, ...status }), memory };
}

async function outline(nodes: TreeNode<unknown>[], indent = ""): Promise<string[]> {
  const branches = nodes.map(async (node) => [indent + node.label, ...(await outline((await node.children?.()) ?? [], `${indent}  `))]);
  return (await Promise.all(branches)).flat();
}

test("lists trouble, then each layer's folders, long-term notes first and the newest next", async () => {
  const files = [
    file("memory/2026-01-01.md", "2026-01-01"),
    file("memory/2026-02-01.md", "2026-02-01"),
    file("memory/MEMORY.md", "2025-01-01", { title: "Shop", entries: 3 }),
    file("memory/knowledge_base/fixes/pool.md", "2026-03-01"),
    file("memory/knowledge_base/decisions/redis.md", "2026-03-01"),
    file("memory/raw/a/run.md", "2026-02-01", { layer: "raw" }),
  ];
  const status: Partial<Status> = { mode: "keyword", reason: "No model.", warnings: [{ path: "memory/big.md", message: "Too large." }] };
  expect(await outline(await topNodes([holding("shop", files, status)]))).toEqual([
    "Searching by keyword only",
    "1 warning",
    "  memory/big.md",
    "Notes",
    "  knowledge_base",
    "    decisions",
    "      redis.md",
    "    fixes",
    "      pool.md",
    "  Shop",
    "    Use pnpm.",
    "    No Fridays.",
    "    Pool",
    "  2026-02-01.md",
    "  2026-01-01.md",
    "Raw Records",
    "  run.md",
  ]);
});

test("is empty for one empty root, and names several", async () => {
  expect(await topNodes([holding("shop", [])])).toEqual([]);
  expect(await outline(await topNodes([holding("api", [], { started: false }), holding("web", [])]))).toEqual(["api", "  Start memory", "web"]);
});

test("says that commands are not being recorded, only where recording is on", async () => {
  const recording = holding("shop", [], { capture: { state: "on", sessions: [] } });
  expect(await outline(await topNodes([recording], "shell"))).toEqual(["Commands are not being recorded", "  Use a shell with integration"]);
  expect(await topNodes([holding("shop", [])], "shell")).toEqual([]);
});

test("pages a long list of files", async () => {
  const [notes] = await topNodes([holding("shop", Array.from({ length: 250 }, (_, at) => file(`memory/${at}.md`, "2026-01-01")))]);
  const page = await notes.children!();
  expect([page.length, page[200].label, (await page[200].children!()).length]).toEqual([201, "50 more files", 50]);
});
