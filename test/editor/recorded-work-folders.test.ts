import { join } from "node:path";
import { expect, test } from "vitest";
import { markdownIn, scratchFolder, useWorkbench, writeFiles } from "./support/fixtures";
import { cli, POOL_ERROR, recordProvenFix } from "./support/proven-fix";
import type { Workbench } from "./support/workbench";

const [orders, mail] = ["orders", "mail"].map((name) =>
  scratchFolder(name, {
    ".vscode/settings.json": { "memory.embeddingModel": "none" },
    "check.js": `console.error("${POOL_ERROR}"); setTimeout(() => process.exit(1), 300);`,
  }),
);
recordProvenFix(orders);
cli(mail, ["observe"], JSON.stringify({ type: "message", role: "user", text: "Mail the numbat report" }));
const parent = writeFiles(scratchFolder(""), { "work.code-workspace": { folders: [{ path: "mail" }, { path: "orders" }] } });

let ui: Workbench;
useWorkbench(join(parent, "work.code-workspace"), (workbench) => (ui = workbench));

test("offers a fix only in the folder that proved it, and erases in every folder", async () => {
  await expect.poll(ui.status).toContain("recording");
  await ui.command("Terminal: Create New Terminal (In Active Workspace)");
  await ui.page.locator(".terminal-wrapper.active .terminal-command-decoration").first().waitFor({ state: "attached" });
  await ui.run("node check.js quokka");
  await expect.poll(() => markdownIn(`${mail}/memory/raw`)).toContain("quokka");
  const offer = ui.toast("fixed before");
  expect(await offer.count()).toBe(0);
  await ui.run("cd ../orders");
  await ui.run("node check.js quokka");
  expect(await offer.innerText()).toContain("orders");

  await ui.command("Memory: Erase Recent Activity");
  await ui.row("The last 30 minutes").click();
  await ui.page.locator(".monaco-dialog-box").getByRole("button", { name: "Erase" }).click();
  await ui.toast("Erased").waitFor();
  expect(markdownIn(`${mail}/memory`) + markdownIn(`${orders}/memory`)).not.toMatch(/quokka|numbat/);
  expect(markdownIn(`${orders}/memory`)).toContain("12 orders checked");
});
