import { expect, test } from "vitest";
import { markdownIn, scratchFolder, useWorkbench } from "./support/fixtures";
import { cli, POOL_ERROR, recordProvenFix } from "./support/proven-fix";
import type { Workbench } from "./support/workbench";

const folder = scratchFolder("relapse", {
  ".vscode/settings.json": { "memory.embeddingModel": "none" },
  "check.js": `console.error("${POOL_ERROR}"); setTimeout(() => process.exit(1), 300);`,
});
recordProvenFix(folder);
const fixes = (): unknown[] => JSON.parse(cli(folder, ["fix", POOL_ERROR, "--json"])).fixes;

let ui: Workbench;
useWorkbench(folder, (workbench) => (ui = workbench));

test("offers a proven fix once, shows its diff, and marks it wrong", async () => {
  await expect.poll(ui.status).toContain("recording");
  await ui.openTerminal();
  await ui.run("node check.js");
  const offer = ui.toast("This error was fixed before");
  expect(await offer.innerText()).toContain("a change to pool.js");
  await offer.getByRole("button", { name: "Show Fix" }).click();
  await ui.page.locator(".editor-instance .view-line", { hasText: /\+exports\.max\s=\s20;/ }).waitFor();

  // The third run is recorded only after the second has been handled.
  await ui.run("node check.js second");
  await ui.run("node check.js third");
  await expect.poll(() => markdownIn(`${folder}/memory/raw`)).toContain("check.js third");
  await ui.page.locator(".editor-actions").getByLabel("Mark Fix Wrong").click();
  await ui.toast("marked wrong").waitFor();
  expect(await offer.count()).toBe(0);
  expect(fixes()).toEqual([]);
  await ui.command("Notifications: Show Notifications");
  await ui.page.locator(".notifications-center").getByRole("button", { name: "Undo" }).click();
  await expect.poll(fixes).toHaveLength(1);
});

test("offers it again in a new window, where offers can be turned off and on", async () => {
  await ui.command("Terminal: Kill All Terminals");
  await ui.page.reload();
  await ui.statusItem.filter({ hasText: "recording" }).waitFor();
  await ui.openTerminal();
  await ui.run("node check.js");
  await ui.toast("This error was fixed before").getByRole("button", { name: "Never Offer Fixes" }).click();
  const listed = async (): Promise<string> => {
    await ui.dismiss();
    await ui.page.keyboard.press("F1");
    await ui.input.fill(">Memory: Offer Known Fixes");
    return ui.firstRow();
  };
  await expect.poll(listed).toContain("Memory: Offer Known Fixes");
  await ui.command("Memory: Offer Known Fixes");
  await expect.poll(listed).not.toContain("Memory: Offer Known Fixes");
});

test("erases the last minutes after a yes, and leaves what is older", async () => {
  const dialog = ui.page.locator(".monaco-dialog-box");
  const memory = (): string => markdownIn(`${folder}/memory`);
  await ui.run("node check.js quokka");
  await ui.command("Memory: Erase Recent Activity");
  await ui.row("The last 30 minutes").click();
  expect(await dialog.innerText()).toMatch(/Erase \d+ items? from the last 30 minutes\?.*check\.js/s);
  await dialog.getByRole("button", { name: "Cancel" }).click();

  await ui.command("Memory: Erase Recent Activity");
  await ui.page.getByPlaceholder("Choose how far back").fill("45");
  await ui.row("The last 45 minutes").click();
  await dialog.waitFor();
  await expect.poll(memory).toContain("quokka");
  await dialog.getByRole("button", { name: "Erase" }).click();
  await ui.toast("Erased").waitFor();
  expect(memory()).not.toContain("quokka");
  expect(memory()).toContain("12 orders checked");

  await ui.command("Memory: Erase Recent Activity");
  await ui.row("The last 5 minutes").click();
  await ui.toast("Nothing was recorded in the last 5 minutes").waitFor();
});
