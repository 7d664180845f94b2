import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DOWNLOAD, markdownIn, scratchFolder, server, useWorkbench, writeFiles } from "./support/fixtures";
import { cli } from "./support/proven-fix";
import type { Workbench } from "./support/workbench";

const keywordOnly = { ".vscode/settings.json": { "memory.embeddingModel": "none" } };
const api = scratchFolder("api", {
  ...keywordOnly,
  "memory/MEMORY.md": "# Service\n\n- Redis holds the sessions.\n",
  "memory/2026-01-05.md": [
    "# Evictions\n\nCache warming fills Redis first. Cache warming runs hourly. Never skip cache warming.",
    `# Cache warming aside\n\n${"This paragraph is about many other matters entirely. ".repeat(12)}`,
    "# Run $(whoami) first\n\nThe wombat script prints $(pwd) and [more](command:workbench.action.quit).",
  ].join("\n\n"),
});
const web = scratchFolder("web", { ...keywordOnly, "memory/MEMORY.md": "# Site\n\n- The browser never talks to Redis.\n" });
const chinese = scratchFolder("chinese", {
  ...keywordOnly,
  "memory/2026-02-01.md": [
    "# 重复扣款\n\n支付网关重发回调，导致同一订单被扣了两次钱。现在用订单号做幂等键。",
    "# 图片加载\n\n封面图太大，首页打开很慢。改用缩略图以后快了三倍。",
    "# 会议安排\n\n每周一上午十点开例会，地点在三楼。",
  ].join("\n\n"),
});

const parent = scratchFolder("");
const setFolders = (...names: string[]): string => writeFiles(parent, { "all.code-workspace": { folders: names.map((path) => ({ path })) } });
setFolders("api", "web");

let ui: Workbench;
useWorkbench(join(parent, "all.code-workspace"), (workbench) => (ui = workbench));

const hitRows = async (): Promise<string[]> => (await ui.rows()).filter((row) => row.includes("memory/"));

test("searches every root, names each, and says why it is by keyword only", async () => {
  await ui.search("Redis");
  await expect.poll(hitRows).toEqual(expect.arrayContaining([expect.stringContaining("api · memory/MEMORY.md:3"), expect.stringContaining("web · memory/MEMORY.md:3")]));
  expect(await ui.title()).toContain("by keyword only");
  await expect.poll(ui.status).toBe("Memory: keyword only");
});

test("keeps the engine's order when a lower hit's label holds the typed text", async () => {
  await ui.search("Cache warming");
  await expect.poll(hitRows).toEqual([expect.stringMatching(/^Evictions/), expect.stringMatching(/^Cache warming aside/)]);
});

test("shows icon syntax in a note as text", async () => {
  await ui.search("wombat");
  await expect.poll(ui.firstRow).toMatch(/^Run \$\(whoami\) first.*prints \$\(pwd\)/);
});

test("records each change in its own root, and nothing where the user has not agreed", async () => {
  await ui.command("Memory: Start Recording");
  await ui.page.getByPlaceholder("Record in which folder?").fill("web");
  await expect.poll(ui.rows).toEqual(["web"]);
  await ui.input.press("Enter");
  await ui.page.locator(".monaco-dialog-box", { hasText: "Record your work in web?" }).getByRole("button", { name: "Record" }).click();
  await expect.poll(ui.status).toContain("recording");
  writeFiles(api, { "server.js": "listen(80);\n" });
  writeFiles(web, { "page.js": "render();\n" });
  await expect.poll(() => markdownIn(join(web, "memory/raw"))).toContain("page.js");
  expect(markdownIn(join(web, "memory/raw"))).not.toContain("server.js");
  expect(markdownIn(join(api, "memory/raw"))).toBe("");
});

test("applies settings without a reload, and tells a workspace's from the user's", async () => {
  writeFiles(api, {
    "adr/queue.md": "# Queue\n\nJobs go through RabbitMQ.\n",
    ".vscode/settings.json": { "memory.embeddingModel": "someone/their-model", "memory.include": ["adr"] },
  });
  const before = readFileSync(server.userSettings, "utf8");
  writeFileSync(server.userSettings, JSON.stringify({ ...JSON.parse(before), "memory.embeddingModel": "none" }));
  try {
    await ui.search("RabbitMQ");
    await expect.poll(ui.firstRow).toContain("api · adr/queue.md:3");
    await expect.poll(() => JSON.parse(readFileSync(server.sharedSettings, "utf8"))).toEqual({ "memory.embeddingModel": "none" });
    await ui.command("Memory: Show Status");
    await expect.poll(async () => (await ui.rows()).join()).toContain('"someone/their-model" is ignored');
  } finally {
    writeFiles(api, keywordOnly);
    writeFileSync(server.userSettings, before);
  }
});

test("a deny list in the .code-workspace file reaches the command line", async () => {
  const found = (): string => cli(api, ["search", "wombat", "--json"]);
  expect(found()).toContain("wombat script");
  writeFiles(parent, { "all.code-workspace": { folders: [{ path: "api" }, { path: "web" }], settings: { "memory.redaction.deny": ["wombat script"] } } });
  await expect.poll(found).not.toContain("wombat script");
  setFolders("api", "web");
  await expect.poll(found).toContain("wombat script");
});

test("follows folders as they are added and removed", async () => {
  await ui.showSidebar();
  await expect.poll(ui.tree).toContain("web");
  setFolders("api", "chinese");
  await expect.poll(ui.tree).toContain("chinese");
  await expect.poll(ui.tree).not.toContain("web");
  await ui.search("回调");
  await expect.poll(ui.firstRow).toContain("chinese · memory/2026-02-01.md:3");
});

test("offers the multilingual model, which then finds Chinese notes by meaning", async () => {
  writeFiles(chinese, { ".vscode/settings.json": { "memory.embeddingModel": "english" } });
  await ui.search("顾客付费多收");
  // The list holds still once the English model has answered.
  await ui.row("weak match").waitFor(DOWNLOAD);
  await ui.row("Switch to the multilingual model").click();
  await expect.poll(() => readFileSync(join(chinese, ".vscode/settings.json"), "utf8")).toContain("multilingual");

  // Neither query shares a word with its note.
  await ui.input.fill("the website is slow because of big pictures");
  await expect.poll(async () => (await hitRows()).find((row) => row.includes("chinese ·")), DOWNLOAD).toMatch(/^图片加载/);
  await ui.input.fill("顾客付费多收");
  await expect.poll(ui.firstRow).toMatch(/^重复扣款/);
});
