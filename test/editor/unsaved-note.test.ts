import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { markdownIn, scratchFolder, useWorkbench } from "./support/fixtures";
import { cli } from "./support/proven-fix";
import type { Workbench } from "./support/workbench";

const folder = scratchFolder("unsaved", { ".vscode/settings.json": { "memory.embeddingModel": "none" }, "memory/MEMORY.md": "- Orders are kept for seven years.\n" });
const read = (path: string): string => readFileSync(join(folder, path), "utf8");
const { path: note } = JSON.parse(cli(folder, ["remember", "Prices are stored in cents", "--kind", "convention", "--json"]));

let ui: Workbench;
useWorkbench(folder, (workbench) => (ui = workbench));

async function typeAtEnd(path: string, text: string): Promise<void> {
  await ui.openFile(join(folder, path));
  await ui.page.keyboard.press("Control+End");
  await ui.page.keyboard.insertText(text);
  await ui.page.locator(".tab.active.dirty").waitFor();
}

test("remembering from the editor and the command line loses nothing while MEMORY.md is unsaved", async () => {
  await typeAtEnd("memory/MEMORY.md", "- Refunds take five days.");
  await ui.command("Memory: Remember");
  await ui.page.getByPlaceholder("A decision").fill("Vouchers expire after two years");
  await ui.input.press("Enter");
  await ui.toast("Remembered in").waitFor();
  cli(folder, ["remember", "Parcels leave at noon"]);
  await ui.command("File: Save");
  await expect.poll(() => read("memory/MEMORY.md")).toBe("- Orders are kept for seven years.\n- Refunds take five days.");
  for (const text of ["Vouchers expire", "Parcels leave"]) expect(markdownIn(join(folder, "memory"))).toContain(text);
});

test("pinning and forgetting wait until the note is saved, so that saving undoes neither", async () => {
  const before = read(note);
  await ui.showSidebar();
  await ui.unfold("Conventions");
  await typeAtEnd(note, "Never as floats.");
  for (const action of ["Pin", "Forget"]) {
    await ui.command("Notifications: Clear All Notifications");
    await ui.rowMenu("Prices are stored", action);
    await ui.toast("has unsaved changes").waitFor();
  }
  expect(read(note)).toBe(before);
  await ui.command("File: Save");
  await expect.poll(() => read(note)).toContain("Never as floats.");
  await ui.page.locator(".tab.dirty").waitFor({ state: "detached" });
  await ui.rowMenu("Prices are stored", "Pin");
  await expect.poll(() => read(note)).toMatch(/pinned: true.*Never as floats\./s);
});
