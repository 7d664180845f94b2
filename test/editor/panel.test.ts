import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { markdownIn, scratchFolder, useWorkbench, writeFiles } from "./support/fixtures";
import { Panel } from "./support/panel";
import { cli, POOL_ERROR, recordProvenFix } from "./support/proven-fix";
import type { Workbench } from "./support/workbench";

const keywordOnly = { ".vscode/settings.json": { "memory.embeddingModel": "none" } };
const heron = (at: number): string => `# Heron ${at}\n\nThe **heron** queue number ${at} drains at night. ${"It is slow. ".repeat(at)}`;
const shop = scratchFolder("panel/shop", {
  ...keywordOnly,
  "pool.js": "exports.max = 20;\n",
  "memory/MEMORY.md": "# Shop\n\n- Redis holds the sessions.\n",
  "memory/2026-01-05.md": Array.from({ length: 20 }, (_, at) => heron(at + 1)).join("\n\n"),
  "memory/2026-01-06.md": "# Deploys\n\nThe otter deploys on Fridays.\n\n# Backups\n\nThe otter keeps backups for a week.\n",
});
scratchFolder("panel/site", { ...keywordOnly, "AGENTS.md": "# Site\n\nThe browser never talks to Redis.\n" });
recordProvenFix(shop);
const [evidence] = /\(\[failure\].*\[proof\].*/.exec(markdownIn(join(shop, "memory/digest/by_session")))!;
writeFiles(shop, { "memory/insights/key_findings.md": `# Key findings\n\n- ERR_POOL_TIMEOUT means that the pool is too small. ${evidence.replaceAll("../../", "../")}\n` });

/** A session every third day of 2025, whose commands all share one second. */
const year = Array.from({ length: 122 }, (_, at) => {
  const common = { agent: "robot", session: `day-${at}`, time: new Date(2025, 0, 1 + at * 3, 12).toISOString() };
  const runs = ["a", "b", "c"].map((name) => ({ ...common, type: "exec", command: `make job-${at}-${name}`, exitCode: 0 }));
  return [...runs, { ...common, type: "session_end" }];
});
const chat = [
  { type: "message", role: "user", text: "Make the cover importer faster" },
  { type: "tool", tool: "lookup", input: { query: "covers" } },
  { type: "message", role: "assistant", text: "## Result\n\nCovers are now resized in **parallel** batches. <b>Much</b> faster: ![chart](chart.png)" },
  { type: "session_end" },
].map((event, at) => ({ ...event, agent: "scribe", session: "covers", time: `2026-03-04T10:0${at}:00Z` }));
cli(shop, ["observe"], [...year.flat(), ...chat].map((event) => JSON.stringify(event)).join("\n"));
const parent = scratchFolder("panel", { "all.code-workspace": { folders: [{ path: "shop" }, { path: "site" }] } });

let ui: Workbench;
let panel: Panel;
useWorkbench(join(parent, "all.code-workspace"), (workbench) => (panel = new Panel((ui = workbench))));
afterEach(async () => {
  if (await ui.toast("").count()) await ui.command("Notifications: Clear All Notifications");
});

async function closeOpened(name: string): Promise<void> {
  await ui.page.locator(".tabs-container .tab", { hasText: name }).click({ button: "middle" });
  await expect.poll(ui.tabs).toEqual(["Memory"]);
}

test("opens on the latest insights and notes, ready to type", async () => {
  await ui.command("Memory: Open Panel");
  await expect.poll(panel.names).toEqual(expect.arrayContaining(["Key findings", "Deploys"]));
  expect((await panel.names())[0]).toBe("Key findings");
  expect(await panel.remarks()).toContain("site: This folder has no memory yet.");
  await expect.poll(panel.focused).toBe("Search memory");
});

test("searches as you type, with less detail further down, and says why and how", async () => {
  await panel.query.pressSequentially("heron drains");
  await panel.settled();
  const details = await panel.frame.locator(".card").evaluateAll((cards) => cards.map((card) => card.classList[1]));
  expect(details).toEqual([...Array(3).fill("full"), ...Array(5).fill("snippet"), ...Array(7).fill("reference")]);
  expect(await panel.texts(".full strong")).toEqual(["heron", "heron", "heron"]);
  expect((await panel.texts(".snippet .excerpt mark")).slice(0, 2)).toEqual(["heron", "drains"]);
  expect((await panel.texts(".why"))[0]).toMatch(/^Matched on “heron”.*“drains”/i);
  expect((await panel.texts(".summary"))[0]).toContain("by keyword only");
  expect(await panel.texts(".remark.warning")).toEqual([expect.stringMatching(/^shop: .*Show status$/)]);
  await panel.button("Show More").click();
  await expect.poll(panel.names).toHaveLength(20);
});

test("keeps the scroll, the focus and what is unfolded when memory changes", async () => {
  await panel.card("number 12 ").focus();
  await panel.press("ArrowRight");
  const top = (): Promise<number> => panel.card("number 12 ").evaluate((card) => card.getBoundingClientRect().top);
  const before = await top();
  writeFiles(shop, { "memory/2026-01-07.md": heron(40) });
  await expect.poll(panel.names).toContain("Heron 40");
  expect([await top(), await panel.focused()]).toEqual([before, "Note: Heron 12"]);
  expect(await panel.card("number 12 ").getAttribute("class")).toContain("full");
});

test("comes back as it was after being hidden, and after a reload", async () => {
  const scrolled = (): Promise<number> => panel.frame.locator(".scroller").evaluate(({ scrollTop }) => scrollTop);
  const before = await scrolled();
  expect(before).toBeGreaterThan(0);
  await ui.openFile("pool.js");
  await closeOpened("pool.js");
  await expect.poll(scrolled).toBe(before);

  await Promise.all([ui.page.waitForEvent("load"), ui.command("Developer: Reload Window")]);
  await expect.poll(panel.names).toContain("Heron 40");
  expect(await panel.query.inputValue()).toBe("heron drains");
  expect(await panel.card("number 12 ").getAttribute("class")).toContain("full");
});

test("filters by folder, layer, agent and time, and explains an empty or failed search", async () => {
  await panel.search("Redis");
  expect((await panel.names()).sort()).toEqual(["Shop", "Site"]);
  await panel.choose("Folder", "site");
  expect(await panel.names()).toEqual(["Site"]);
  await panel.choose("Folder", "shop");

  await panel.search("ERR_POOL_TIMEOUT");
  await panel.choose("Layer", "Insights");
  expect(await panel.names()).toEqual(["Key findings"]);
  await panel.choose("Layer", "Raw records");
  expect(await panel.names()).toContain("Command failed");
  await panel.choose("Agent", "robot");
  expect(await panel.names()).toEqual([]);
  expect(await panel.remarks()).toContain("Nothing matches");
  await panel.choose("Agent", "Any agent");
  await panel.choose("Time", "Today");
  expect(await panel.remarks()).toContain("The filters leave none");
  await panel.button("Clear filters").click();

  await panel.search("pool layer:cellar ");
  expect(await panel.frame.getByRole("alert").innerText()).toContain('Unknown layer: "cellar"');
});

test("applies a filter that is typed alone", async () => {
  await panel.search("until:2026-01-05 ");
  expect(await panel.names()).toEqual([expect.stringMatching(/^Heron \d+$/)]);
  await panel.search("since:7d until:6d ");
  expect([await panel.names(), await panel.remarks()]).toEqual([[], "Nothing matches these filters."]);
  await panel.search("layer:note since:7d ");
  expect(await panel.names()).toContain("Shop");
  expect(await panel.names()).not.toContain("Deploys");
  await panel.search("since:blue ");
  expect(await panel.frame.getByRole("alert").innerText()).toContain('"blue" is not a time');
});

test("opens a raw record in place, with the lines around it", async () => {
  await panel.search("ERR_POOL_TIMEOUT layer:raw");
  const card = panel.card("Command failed");
  expect(await card.getAttribute("class")).toContain("reference");
  await card.locator(".twisty").click();
  expect(await card.locator("pre").allInnerTexts()).toEqual(["node check.js", POOL_ERROR]);
  await panel.button("Surrounding lines").click();
  await expect.poll(() => panel.texts(".lines > div")).toContain("+exports.max = 20;");
  expect(await ui.tabs()).toEqual(["Memory"]);
});

test("steps down from an insight to its digest and raw lines, and opens them, by keyboard alone", async () => {
  await panel.search("ERR_POOL_TIMEOUT layer:insights");
  await panel.press("ArrowDown", "ArrowRight");
  await expect.poll(() => panel.texts(".sources .card")).toHaveLength(1);
  await panel.press("ArrowDown", "ArrowRight");
  expect(await panel.focused()).toMatch(/^Digest: /);
  await expect.poll(() => panel.texts(".sources .sources .name")).toEqual(["Command failed", "File edited", "Command passed"]);
  await panel.press("ArrowDown", "Tab");
  expect(await panel.focused()).toBe("Open");
  await panel.press("Escape");
  expect(await panel.focused()).toBe("Search memory");

  const [, name, line] = /([^/]+):(\d+)$/.exec((await panel.texts(".place")).at(-1)!)!;
  await panel.press("ArrowDown", "End", "Enter");
  await expect.poll(ui.cursor).toBe(`Ln ${line}, Col 1`);
  await closeOpened(name);
});

test("shows a note's HTML as text, loads no image, and follows only links into the workspace", async () => {
  const requests: unknown[] = [];
  const images = createServer((request, response) => response.end(void requests.push(request.url))).listen(0, "127.0.0.1");
  onTestFinished(() => void images.close());
  await once(images, "listening");
  const url = `http://127.0.0.1:${(images.address() as AddressInfo).port}`;
  writeFiles(parent, { "outside.md": "Not in any folder." });
  const note = [
    "# Wombat <i>tricks</i>",
    `<script>document.title = "ran"</script> <img src="${url}/tag.png" onerror="document.title = 'ran'"> <b>bold</b> ![chart](${url}/chart.png)`,
    "[command](command:workbench.action.files.newUntitledFile) [script](javascript:void(0)) [file](file:///outside.md)",
    "[backups](2026-01-06.md#L7) [outside](../../outside.md)",
  ];
  writeFiles(shop, { "memory/wombat.md": note.join("\n\n") });
  await panel.search("wombat");
  await expect.poll(panel.names).toEqual([expect.stringContaining("Wombat")]);
  expect((await panel.texts(".markdown"))[0]).toMatch(/^<script>.*<b>bold<\/b> \[image: chart\] command script file/);
  expect(await panel.frame.locator("#panel :is(script, img, i, .markdown b)").count()).toBe(0);
  expect(await panel.texts(".markdown a")).toEqual(["backups", "outside"]);
  expect(await panel.frame.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content")).toMatch(/^default-src 'none';(?!.*(img-src|unsafe))/);

  await panel.frame.getByRole("link", { name: "outside" }).click();
  await ui.toast("is not a file in shop").waitFor();
  await panel.frame.getByRole("link", { name: "backups" }).click();
  await expect.poll(ui.cursor).toBe("Ln 7, Col 1");
  await closeOpened("2026-01-06.md");
  expect(await panel.frame.locator("title").textContent()).toBe("Memory");
  expect(requests).toEqual([]);
});

test("pins, corrects and forgets a note, and the focus moves on", async () => {
  await panel.search("otter");
  await panel.act("Fridays", "Pin");
  await expect.poll(() => panel.texts(".badge")).toEqual(["pinned"]);
  expect(await panel.card("Fridays").getByRole("button", { name: "Share" }).count()).toBe(0);
  await panel.act("Fridays", "Unpin");
  await expect.poll(() => panel.texts(".badge")).toEqual([]);

  await panel.act("Fridays", "Correct");
  await ui.input.fill("The otter deploys on Mondays.");
  await ui.input.press("Enter");
  await panel.card("Mondays").waitFor();
  expect(await panel.names()).toContain("Saved note");
  await expect.poll(() => panel.texts(".badge")).toEqual(["superseded"]);
  await panel.card("Fridays").focus();
  expect(await panel.card("Fridays").locator(".actions button").evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel))).toEqual(["Open", "Correct", "Forget"]);

  await panel.act("backups", "Forget");
  await expect.poll(panel.names).not.toContain("Backups");
  await expect.poll(panel.focused).toMatch(/^Note: /);
  await ui.toast("Forgot").getByRole("button", { name: "Undo" }).click();
  await expect.poll(panel.names).toContain("Backups");
});

test("previews a decision record as its decision", async () => {
  writeFiles(shop, { "memory/adr-7.md": "# Adopt narwhal\n\nDate: 2022-10-10\n\n## Status\n\nAccepted\n\n## Decision\n\nParcels go in one queue.\n" });
  await panel.search("narwhal");
  await expect.poll(() => panel.card("adr-7.md:3").locator(".excerpt").allInnerTexts()).toEqual(["Parcels go in one queue."]);
  rmSync(join(shop, "memory/adr-7.md"));
  await expect.poll(panel.names).toEqual([]);
});

test("shares a local entry", async () => {
  await panel.search("ERR_POOL_TIMEOUT layer:note");
  await panel.act("knowledge_base/inbox/", "Share");
  await ui.toast("Shared as").waitFor();
  expect(markdownIn(join(shop, "memory/knowledge_base/fixes"))).toContain("ERR_POOL_TIMEOUT");
});

test("marks a note whose code is gone, and confirms it", async () => {
  writeFiles(shop, { "ibis.js": "exports.retries = 3;\n" });
  cli(shop, ["remember", "The ibis client retries three times.", "--file", "ibis.js"]);
  await panel.search("ibis layer:note");
  await panel.card("ibis").focus();
  expect(await panel.button("Confirm").count()).toBe(0);
  rmSync(join(shop, "ibis.js"));
  await panel.search("ibis client layer:note");
  await expect.poll(() => panel.texts(".badge")).toEqual(["stale"]);
  expect(await panel.card("ibis").locator(".remark").innerText()).toContain("ibis.js");
  await panel.act("ibis", "Confirm");
  await expect.poll(() => panel.texts(".badge")).toEqual([]);
});

test("previews exactly the agent's context within a budget, and copies it", async () => {
  await ui.command("Memory: Preview Agent Context");
  await panel.frame.getByRole("meter").waitFor();
  await panel.search("heron queue");
  const shown = (): Promise<string | null> => panel.frame.locator(".context-text").textContent();
  const given = (budget: number) => JSON.parse(cli(shop, ["context", "heron queue", "--max-tokens", String(budget), "--json"]));
  expect(await shown()).toBe(given(8000).text);

  await panel.frame.getByRole("spinbutton").fill("300");
  await panel.press("Enter");
  const { text, tokens, tokensByLayer } = given(300);
  await expect.poll(shown).toBe(text);
  expect(await panel.texts(".legend li")).toEqual(expect.arrayContaining([`${tokens} of 300 tokens`, `Notes ${tokensByLayer.note}`]));
  expect((await panel.texts(".legend li")).join()).not.toMatch(/ 0(,|$)/);
  await ui.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await panel.button("Copy").click();
  await panel.button("Copied").waitFor();
  expect(await ui.page.evaluate("navigator.clipboard.readText()")).toBe(text);
});

test("folds a session into its requests and outcomes, with the rendered detail a click away", async () => {
  await ui.command("Memory: Show Timeline");
  const request = panel.frame.locator(".request", { hasText: "cover importer" });
  await expect.poll(() => panel.texts(".request")).toContainEqual(expect.stringMatching(/Make the cover importer faster Covers are now resized in parallel batches\./));
  expect(await panel.texts(".steps")).toEqual([]);
  await request.click();
  await expect.poll(() => panel.texts(".steps :is(.heading, strong)")).toEqual(["Result", "parallel"]);
  expect((await panel.texts(".steps"))[0]).toMatch(/lookup called query: covers.*<b>Much<\/b> faster: \[image: chart\]/);
  expect(await panel.frame.locator(".steps :is(b, img)").count()).toBe(0);
  await panel.press("ArrowLeft");
  await expect.poll(() => panel.texts(".steps")).toEqual([]);
  await panel.choose("Show", "Every event");
  await expect.poll(panel.rows).toContain("lookup called query: covers");
  expect((await panel.rows()).join()).not.toMatch(/\*\*|##/);
});

test("shows sessions, failures and fixes on the timeline", async () => {
  await panel.choose("Show", "Every event");
  await expect.poll(panel.rows).toContain(`node check.js failed: ${POOL_ERROR}`);
  await panel.choose("Show", "Fixes");
  expect(await panel.texts(".event .text")).toEqual([expect.stringMatching(/^Fixed: node check.js/)]);
  await panel.choose("Show", "Sessions");
  await panel.frame.locator(".row.session", { hasText: "2 commands, 1 failure, 1 fix" }).press("Enter");
  await expect.poll(() => panel.texts(".event")).toHaveLength(4);
  await expect.poll(panel.focused).toContain("1 fix");

  await panel.frame.locator(".event.edit").click();
  await expect.poll(ui.cursor).toMatch(/^Ln \d+/);
  const name = (await ui.tabs())[1];
  const line = Number(/\d+/.exec(await ui.cursor()));
  expect(readFileSync(join(shop, "memory/raw/user", name), "utf8").split("\n")[line - 1]).toContain("File edited");
  await closeOpened(name);
  await panel.button("Remove filter: Get node check.js to pass.").click();
});

test("pages through a year with every record once, in a page of bounded size", async () => {
  await panel.choose("Show", "Every event");
  await panel.choose("Agent", "robot");
  const seen: string[] = [];
  for (let page = 1; page <= 4; page++) {
    if (page > 1) await panel.button("Older").click();
    await panel.frame.getByText(`Page ${page}`).waitFor();
    await panel.settled();
    seen.push(...(await panel.texts(".event code")));
    expect(await panel.frame.locator("#panel *").count()).toBeLessThan(2000);
  }
  expect(seen).toEqual(year.flat().flatMap((event) => ("command" in event ? event.command : [])).reverse());
  expect(await panel.button("Older").isDisabled()).toBe(true);
});

test("narrows the timeline from the chart, by pointer and by keyboard", async () => {
  await expect.poll(() => panel.texts(".legend li")).toEqual(["Commands", "Sessions"]);
  await panel.choose("Agent", "Any agent");
  await expect.poll(() => panel.texts(".legend li")).toContain("Failures");
  await panel.button("Earlier").click();
  await panel.choose("Agent", "robot");
  await panel.frame.getByRole("listbox").getByRole("option").first().click();
  await expect.poll(() => panel.texts(".event code")).toContain("make job-1-a");
  await panel.press("Home", "Enter");
  await expect.poll(() => panel.texts(".event code")).toEqual(["make job-0-c", "make job-0-b", "make job-0-a"]);
  expect(await panel.frame.getByRole("listbox").getByRole("option", { selected: true }).getAttribute("aria-label")).toBe("Jan 1, 2025: 1 session, 3 commands");
  await panel.press("ArrowRight", "Enter");
  await expect.poll(panel.remarks).toContain("Nothing matches these filters.");
});

test("starts memory in a folder that has none", async () => {
  await panel.choose("Folder", "site");
  expect(await panel.remarks()).toContain("Nothing has happened yet.");
  await panel.frame.getByRole("tab", { name: "Timeline" }).press("Home");
  await panel.search("Redis");
  await panel.card("Site").focus();
  expect(await panel.card("Site").locator(".actions button").count()).toBe(1);
  await panel.button("Start memory").click();
  await expect.poll(panel.remarks).not.toContain("no memory yet");
  await expect.poll(() => panel.card("Site").locator(".actions button").count()).toBe(4);
});
