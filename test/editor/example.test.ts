import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { DOWNLOAD, scratchFolder, server, useWorkbench, writeFiles } from "./support/fixtures";
import type { Workbench } from "./support/workbench";

const folder = scratchFolder("bookshop", {
  ".vscode/settings.json": { "memory.embeddingModel": "english" },
  "retry.ts": "export const backoffCeilingMs = 4000;\n",
  "memory/raw/builder/20260301_090000_compile.md": "---\nagent: builder\n---\n# Compile\n\nThe database client was regenerated.\n",
});
cpSync("example/memory", join(folder, "memory"), { recursive: true });

let ui: Workbench;
useWorkbench(folder, (workbench) => (ui = workbench));

test("gets its model and indexes a folder that holds a memory, unasked", async () => {
  await ui.search("database");
  await expect.poll(ui.title, DOWNLOAD).toContain("by keyword and meaning");
  await expect.poll(ui.status, DOWNLOAD).toBe("Memory");
});

const savedNotes = (): string =>
  readdirSync(join(folder, "memory/knowledge_base"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");

describe("Memory: Search", () => {
  test("finds a note by meaning as the user types, previews it, and leaves no tab behind", async () => {
    await ui.search("");
    await ui.input.pressSequentially("why were customers billed twice?");
    await expect.poll(ui.firstRow).toContain("Duplicate card payments");
    await expect.poll(ui.tabs).toEqual(["duplicate-payments.md"]);
    await ui.dismiss();
    await expect.poll(ui.tabs).toEqual([]);
  });

  test("opens the note at the matching line", async () => {
    await ui.search("DKIM");
    await expect.poll(ui.firstRow).toContain("memory/2026-03-04.md:10");
    await ui.input.press("Enter");
    await expect.poll(ui.cursor).toBe("Ln 10, Col 1");
    await expect.poll(ui.tabs).toEqual(["2026-03-04.md"]);
    await ui.closeEditors();
  });

  test("gives the editor and its focus back on Escape", async () => {
    await ui.openFile("retry.ts");
    await ui.search("DKIM");
    await expect.poll(ui.tabs).toContain("2026-03-04.md");
    await ui.dismiss();
    await expect.poll(ui.tabs).toEqual(["retry.ts"]);
    await ui.page.locator('.monaco-editor.focused[data-uri$="retry.ts"]').waitFor();
    await ui.closeEditors();
  });

  test("finds an unfinished word, a misspelt one and a Chinese one", async () => {
    await ui.search("Elastics");
    await expect.poll(ui.firstRow).toContain("catalogue-search.md");
    await ui.input.fill("warehuose ");
    await expect.poll(ui.title).toContain("for “warehuose”");
    await expect.poll(ui.firstRow).toContain("Checkout stalls under load");
    await ui.input.fill("运费");
    await expect.poll(ui.firstRow).toContain("运费规则");
  });

  test("shows more on request", async () => {
    await ui.search("database");
    const lastRow = async (): Promise<string | undefined> => {
      await ui.input.press("Control+End");
      return (await ui.rows()).at(-1);
    };
    await expect.poll(lastRow).toBe("Show more");
    await ui.input.press("Control+End");
    await ui.input.press("Enter");
    // A reference ends with its place, and has no text after it.
    await expect.poll(lastRow).toMatch(/\.md:\d+$/);
  });

  test("filters from the button and from typed text", async () => {
    await ui.search("database");
    await expect.poll(ui.title).toContain("Searched");
    await ui.page.locator(".quick-input-titlebar").getByLabel("Filter").click();
    await ui.row("layer:raw").click();
    await expect.poll(ui.rows).toEqual([expect.stringContaining("20260301_090000_compile.md")]);
    await ui.input.fill("database since:never ");
    await expect.poll(ui.firstRow).toMatch(/Could not search.*never/);
  });

  test("forgets a note, and undoes that", async () => {
    await ui.search("midnight");
    await expect.poll(ui.firstRow).toContain("Flaky basket test");
    await ui.row("Flaky basket test").hover();
    await ui.row("Flaky basket test").getByLabel("Forget", { exact: true }).click();
    await expect.poll(async () => (await ui.rows()).join()).not.toContain("Flaky basket test");
    await ui.toast("Forgot").getByRole("button", { name: "Undo" }).click();
    await ui.search("midnight");
    await expect.poll(ui.firstRow).toContain("Flaky basket test");
  });
});

describe("the sidebar", () => {
  test("follows the files, keeps their text as text, and opens an entry at its line", async () => {
    await ui.showSidebar();
    await expect.poll(ui.tree).toContain("Bookshop MEMORY.md");
    writeFiles(folder, { "memory/2026-04-01.md": "# Run $(date) nightly\n\n## First\n\nOne.\n\n## Second\n\nThe quokka job.\n" });
    await ui.unfold("Daily notes");
    await ui.unfold("nightly");
    expect(await ui.tree()).toContain("Run $(date) nightly 2026-04-01.md");
    await ui.treeItem("quokka").click();
    await expect.poll(ui.cursor).toMatch(/^Ln [79],/);
    await ui.closeEditors();
    rmSync(join(folder, "memory/2026-04-01.md"));
    await expect.poll(async () => (await ui.tree()).join()).not.toContain("nightly");
  });
});

describe("Memory: Remember", () => {
  test("saves typed text, which is then found", async () => {
    await ui.command("Memory: Remember");
    await ui.page.getByPlaceholder("A decision").fill("Gift vouchers expire after two years");
    await ui.input.press("Enter");
    await ui.toast("Remembered in memory/knowledge_base/").waitFor();
    await ui.search("vouchers");
    await expect.poll(ui.firstRow).toContain("Gift vouchers expire after two years");
  });

  test("saves a selection with its comment", async () => {
    await ui.openFile("retry.ts");
    await ui.page.keyboard.press("Control+A");
    await ui.command("Memory: Remember");
    await ui.page.getByPlaceholder("Why does it matter?").fill("The gateway gives up after five seconds");
    await ui.input.press("Enter");
    await expect.poll(savedNotes).toContain("five seconds\n\n```typescript\nexport const backoffCeilingMs = 4000;\n```");
    await ui.closeEditors();
  });
});

test("Memory: Rebuild Index reports what it indexed", async () => {
  await ui.command("Memory: Rebuild Index");
  expect(await ui.toast("Rebuilt the index").innerText()).toMatch(/bookshop: \d+ entries in \d+ files/);
});

describe("@memory", () => {
  const sent = (): string[] => JSON.parse(readFileSync(server.modelRequest, "utf8"));
  beforeAll(() => ui.openChat());

  test("answers from the notes with references, and sends the model no secret", async () => {
    const token = `ghp_${"a1B2c3".repeat(6)}`;
    await ui.ask(`what caused ERR_POOL_TIMEOUT at checkout? ${token}`);
    await expect.poll(ui.lastReply).toMatch(/The notes say: .*During the sale.*\[1\] Checkout stalls under load 2026-02-11.md/);
    expect(await ui.lastReply()).toMatch(/Used \d references?/);
    expect(sent().at(-1)).toContain("what caused ERR_POOL_TIMEOUT");
    expect(sent().join()).not.toContain(token);
  });

  test("shows what it retrieved when the model fails", async () => {
    await ui.ask("when is the staging database wiped? (overloaded)");
    await expect.poll(ui.lastReply).toMatch(/The model could not answer.*overloaded.*wiped every Sunday night/);
  });

  test("says so when memory holds nothing, without asking the model", async () => {
    await ui.ask("penguins incubating eggs");
    await expect.poll(ui.lastReply).toContain("Nothing matches");
    expect(sent().join()).not.toContain("penguins");
  });
});
