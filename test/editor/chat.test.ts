import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { markdownIn, scratchFolder, server, useWorkbench } from "./support/fixtures";
import { cli, POOL_ERROR, recordProvenFix } from "./support/proven-fix";
import type { Workbench } from "./support/workbench";

const settings = { ".vscode/settings.json": { "memory.embeddingModel": "none" } };
const couriers = ["Oslo", "Lima", "Pune", "Graz", "Cork"].map((city, at) => `## ${city}\n\nThe courier for ${city} collects at ${at + 1} pm from gate ${at + 11}.\n`);
const orders = scratchFolder("chat/orders", { ...settings, "pool.js": "exports.max = 20;\n", "memory/MEMORY.md": "# Orders\n\n- Invoices are kept for seven years.\n" });
for (const args of [["init"], ["add", "pool.js"], ["commit", "-m", "Allow more at once\n\nTwo were too few for a sale."]])
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: orders, stdio: "pipe" });
recordProvenFix(orders);
const depot = scratchFolder("chat/depot", {
  ...settings,
  "memory/2026-03-01.md": `# Depot\n\n${couriers.join("\n")}\n## Labels\n\nThe label printer jams in damp weather. <img src=x> ![a](a.png) [Close](command:workbench.action.closeFolder)\n`,
  "memory/hosting.md": "# Cache\n\nRedis holds the baskets.\n\n# Names\n\nDNS is set up by Terraform.\n",
  "memory/scales.md": "# Scales\n\nThe weighbridge reads `vec![0; 4]` at rest.\n",
  "memory/insights/key_findings.md": "# Key findings\n\n- Parcels over 20 kg need two people.\n",
});
const workspace = scratchFolder("chat", { "both.code-workspace": { folders: [{ path: "orders" }, { path: "depot" }] } });

let ui: Workbench;
useWorkbench(join(workspace, "both.code-workspace"), (workbench) => (ui = workbench));
beforeAll(() => ui.openChat());

const sent = (): string[] => JSON.parse(readFileSync(server.modelRequest, "utf8"));
const reply = () => ui.page.locator(".chat-most-recent-response");

async function ask(question: string, expected: RegExp): Promise<void> {
  await ui.ask(question);
  await expect.poll(ui.lastReply).toMatch(expected);
  await ui.page.locator(".chat-most-recent-response:not(.chat-response-loading)").waitFor();
}

test("answers from the folder that knows, and follows up with masked history", async () => {
  const token = `ghp_${"z9Y8x7".repeat(6)}`;
  await ask(`label printer jams ${token}`, /The notes say: .*damp weather.*\[1\] Depot › Labels/);
  expect(await reply().locator('.rendered-markdown :is(img, a[data-href^="command:"])').count()).toBe(0);
  expect(sent()[1]).not.toContain("Invoices");
  await ui.ask("why is that?");
  await expect.poll(() => sent().at(-1)).toBe("Question: why is that?");
  expect(sent().slice(1, 4)).toEqual([expect.stringContaining("damp"), expect.stringContaining("label printer jams"), expect.stringContaining("The notes say")]);
  expect(sent().join()).not.toContain(token);
  await ui.page.locator(".chat-most-recent-response:not(.chat-response-loading)").waitFor();
});

test("a question with a subject of its own is no follow-up", async () => {
  await ask("what does Redis hold?", /The notes say: .*baskets/);
  await ask("how is DNS set up in this project?", /The notes say: .*Terraform/);
  expect(sent()[1]).not.toContain("Redis");
  await ui.ask("and Redis?");
  await expect.poll(() => sent().at(-1)).toBe("Question: and Redis?");
  expect(sent()[1]).toMatch(/Terraform.*baskets/s);
  await ui.page.locator(".chat-most-recent-response:not(.chat-response-loading)").waitFor();
});

test("a pinned note answers only a question that it matches, and a filter leaves it out", async () => {
  await ask("how long are invoices kept?", /The notes say: .*seven years/);
  await ask("penguins incubating eggs", /Nothing matches/);
  await ask("ERR_POOL_TIMEOUT layer:raw", /The notes say: .*ERR_POOL_TIMEOUT/);
  expect(sent()[1]).not.toMatch(/Invoices|memory\/digest/);
  await ask("label printer jams (overloaded)", /could not answer.*overloaded.*damp weather/);
});

test("keeps code in a reply exact", async () => {
  await ask("what does the weighbridge read?", /The notes say: .*at rest/);
  expect(await reply().locator("code").allTextContents()).toContain("vec![0; 4]");
});

test("a look-up marks a superseded entry", async () => {
  const [{ id }] = JSON.parse(cli(depot, ["search", "weighbridge", "--json"])).hits;
  cli(depot, ["remember", "The weighbridge was sold.", "--supersedes", id]);
  await ask("/raw depot/memory/scales.md", /Line \d, “The weighbridge.*\(superseded\)/);
  await ask("/recall weighbridge", /was sold.*Scales \(superseded\)/);
});

test("the commands call no model", async () => {
  rmSync(server.modelRequest, { force: true });
  await ask("/recall courier", /Expand 4.*Expand 5/);
  expect(await ui.lastReply()).not.toContain("Expand 3");
  await reply().getByRole("button", { name: "Expand 5" }).click();
  await expect.poll(ui.lastReply).toMatch(/Lines \d+ to \d+ of \d+ in 2026-03-01\.md/);
  await ask("/raw memory/missing.md", /missing\.md/);
  await ask("/timeline orders/pool.js", /2026-03-0\d.*pool\.js/);
  await ask("/timeline March 2026", /node check\.js/);
  const day = new Date().getDate();
  cli(depot, ["remember", "The ramp was repainted."]);
  await ask("/timeline today", /ramp was repainted|Nothing was recorded/);
  // Unless midnight has just passed.
  if (new Date().getDate() === day) expect(await ui.lastReply()).toContain("ramp was repainted");
  expect(await ui.lastReply()).not.toMatch(/^Memory 2026-03-0/);
  await ask("/why orders/pool.js:1", /Behind pool\.js:1.*Allow more at once.*Two were too few/);
  await ask("/insights", /Parcels over 20 kg/);
  await ask(`/fix ${POOL_ERROR}`, /node check\.js failed like this in orders.*Changed pool\.js.*The passing run/);
  await ui.ask("/remember Pallets go back on Fridays");
  await ui.row("depot").click();
  await expect.poll(ui.lastReply).toContain("Remembered in");
  expect(markdownIn(join(depot, "memory/knowledge_base"))).toContain("Pallets go back on Fridays");
  expect(existsSync(server.modelRequest)).toBe(false);
});
