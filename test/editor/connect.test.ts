import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { markdownIn, scratchFolder, server, useWorkbench } from "./support/fixtures";
import type { Workbench } from "./support/workbench";

const ORIGINAL = '{\n  // Ours.\n  "mcpServers": {}\n}\n';
const folder = scratchFolder("connect", { ".cursor/mcp.json": ORIGINAL, ".git/HEAD": "ref: refs/heads/main\n" });
const read = (path: string): string => readFileSync(join(folder, path), "utf8");
const hooksExist = (): boolean => existsSync(join(folder, ".cursor/hooks.json"));

let ui: Workbench;
useWorkbench(folder, (workbench) => (ui = workbench));

async function choose(command: string): Promise<void> {
  await ui.command("Notifications: Clear All Notifications");
  await ui.command(`Memory: ${command} an Agent`);
  await ui.row("Cursor").click();
}
const dialog = (question: string): Locator => ui.page.locator(".monaco-dialog-box", { hasText: question });
const answer = (question: string, name: string): Promise<void> => dialog(question).getByRole("button", { name, exact: true }).click();

test("shows the change as a diff, and writes nothing on Cancel", async () => {
  await choose("Connect");
  await ui.page.locator(".multiDiffEditor .view-line", { hasText: "sessionStart" }).first().waitFor();
  expect(await dialog("Connect Cursor?").innerText()).toMatch(/recorded.*could be committed/s);
  await answer("Connect Cursor?", "Cancel");
  await expect.poll(ui.tabs).toEqual([]);
  expect([hooksExist(), read(".cursor/mcp.json"), existsSync(join(folder, "memory"))]).toEqual([false, ORIGINAL, false]);
});

test("leaves a file with unsaved changes alone", async () => {
  await ui.openFile(join(folder, ".cursor/mcp.json"));
  await ui.page.keyboard.type(" ");
  await ui.page.locator(".tab.dirty").waitFor();
  await choose("Connect");
  await ui.toast("has unsaved changes").waitFor();
  expect(hooksExist()).toBe(false);
  await ui.command("File: Revert File");
  await ui.closeEditors();
});

test("asks again after a review, connects, and the hook records with no Node on PATH", async () => {
  await choose("Connect");
  await answer("Connect Cursor?", "Review the Change");
  await ui.page.locator(".statusbar").getByText("to go on").waitFor();
  expect(hooksExist()).toBe(false);
  await ui.command("View: Close Editor");
  await dialog("Connect Cursor?").waitFor();
  await ui.page.keyboard.press("Enter");
  await ui.toast("Cursor is connected").waitFor();
  const [{ command }] = JSON.parse(read(".cursor/hooks.json")).hooks.beforeSubmitPrompt;
  const input = JSON.stringify({ hook_event_name: "beforeSubmitPrompt", conversation_id: "c1", workspace_roots: [folder], prompt: "Mend the pool" });
  expect(spawnSync("/bin/sh", ["-c", command], { input, env: { PATH: "/nonexistent" }, encoding: "utf8" }).stdout).toBe('{"continue":true}\n');
  expect(markdownIn(join(folder, "memory/raw/cursor"))).toContain("Mend the pool");
});

test("rewrites the launcher at activation", async () => {
  const starter = join(dirname(server.sharedSettings), "bin", "start.cjs");
  writeFileSync(starter, "");
  await ui.page.reload();
  await ui.statusItem.waitFor();
  await expect.poll(() => readFileSync(starter, "utf8")).toContain(server.extension);
});

test("disconnects, and the files are as they were", async () => {
  await choose("Disconnect");
  await answer("Disconnect Cursor?", "Disconnect");
  await ui.toast("Cursor is disconnected").waitFor();
  expect([hooksExist(), read(".cursor/mcp.json")]).toEqual([false, ORIGINAL]);
});
