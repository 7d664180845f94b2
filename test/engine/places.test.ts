import { join } from "node:path";
import { expect, test } from "vitest";
import { pathFactsOf } from "../../src/engine/store/path-facts";
import { scratchFolder, texts, workspace } from "../support/workspace";

test.each(["insights", "raw", "digest", "sessions"])("a worktree reads the inbox of a main checkout named %s as that checkout does", async (name) => {
  const above = scratchFolder();
  const main = workspace({ "memory/MEMORY.md": "- a note\n" }, join(above, name));
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "first"], ["worktree", "add", join(above, "linked")]]) main.git(...args);
  main.write({ "memory/knowledge_base/inbox/cents.md": "Prices go in whole cents.\n" });
  const memory = await workspace({}, join(above, "linked")).open();
  const [hit] = (await memory.search({ query: "cents" })).hits;
  expect([hit.layer, hit.document, hit.session, hit.agent]).toEqual(["note", "inbox", undefined, undefined]);
});

test.each([
  ["memory/sessions/X/raw/bot/a.md", "raw", "X"],
  ["research/sessions/X/insights/a.md", "insights", "X"],
  ["memory/raw/bot/knowledge_base/inbox/a.md", "raw", undefined],
  ["../insights/memory/raw/bot/a.md", "raw", undefined],
  ["../raw/memory/digest/timeline.md", "digest", undefined],
])("%s keeps its layer and session", (path, layer, session) => {
  expect(pathFactsOf(path)).toMatchObject({ layer, session });
});

test("a folder named raw above the memory folder makes no record of a note, and is warned of", async () => {
  const note = "The host is zebracorp.\n";
  const place = workspace({ "data/raw/mem/MEMORY.md": `- ${note}`, "data/raw/mem/knowledge_base/host.md": note, "data/raw/mem/raw/bot/log.md": `Asked zebracorp.\n\nThe lion sleeps.\n` });
  const memory = await place.open({ settings: { folder: "data/raw/mem" } });
  expect((await memory.digest()).records).toBe(1);
  await memory.erase({ matching: "zebracorp", confirmed: true });
  expect(place.read("data/raw/mem/knowledge_base/host.md")).toBe(note);
  expect(place.read("data/raw/mem/MEMORY.md")).toBe(`- ${note}`);
  expect(place.read("data/raw/mem/raw/bot/log.md")).not.toContain("zebracorp");
  expect(JSON.stringify((await memory.status()).warnings).match(/memory\.folder has a folder named raw/g)).toHaveLength(1);
});

test("an unlabelled record is searched under the session that it is listed as", async () => {
  const place = workspace({ "memory/MEMORY.md": "- a note\n", "memory/raw/bot/notes.md": "The lion sleeps.\n", "memory/raw/bot/other.md": "The lion wakes.\n" });
  const memory = await place.open();
  expect(await texts(memory, "lion", { session: "bot/notes", layer: "raw" })).toEqual(["The lion sleeps."]);
  expect(await texts(memory, "lion", { layer: "raw" })).toHaveLength(2);
  const isolated = await place.open({ settings: { isolateBySession: true } });
  expect(await texts(isolated, "lion")).toEqual([]);
  expect(await texts(isolated, "lion", { callerSession: "mine" })).toEqual([]);
});
