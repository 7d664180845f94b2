import { describe, expect, test } from "vitest";
import { edit, recording, say } from "../support/events";
import { answerTo, LESSON_SESSION, LESSONS } from "../support/lessons";
import { workspace } from "../support/workspace";

const session = (name, ...events) => [...events, { type: "session_end" }].map((event) => ({ ...event, agent: "claude-code", session: name }));
const hitsOf = async (memory, query) => (await memory.search({ query })).hits;
const [NPM, PNPM] = ["Always use npm for installs in this repo.", "Always use pnpm for installs in this repo."];
const RULE = session("rule", say("user", `Add the invoice export. ${NPM}`), say("assistant", "The invoice export is in."));
const research = (agent, ...findings) => ({ [`memory/raw/${agent}/20260211_100000_uploads.md`]: `# Uploads\n\n## Findings\n\n${findings.map((each) => `- ${each}\n`).join("")}` });
const [WRONG, RIGHT, OTHER] = ["The gateway limits uploads to 10 MB.", "The gateway limits uploads to 25 MB.", "The thumbnail worker leaks file handles under load."];

async function digested(events, files = {}) {
  const place = await recording(events, { files });
  await place.memory.digest();
  const finding = async (words) => (await place.memory.entries("memory/insights/key_findings.md")).find(({ text }) => text.includes(words));
  return { ...place, finding };
}

/** What holds now comes first, whatever still has the old words is marked, and no agent is given them. */
async function expectOverruled(memory, { query, old, now }) {
  const hits = await hitsOf(memory, query);
  expect(hits[0].text).toContain(now);
  expect(hits[0].supersededBy).toBeUndefined();
  const repeating = hits.filter(({ text }) => text.includes(old));
  expect(repeating.length).toBeGreaterThan(0);
  for (const { path, supersededBy } of repeating) expect([path, supersededBy]).toEqual([path, hits[0].id]);
  const [source] = (await memory.search({ query, layer: "raw" })).hits;
  expect([source.text, source.supersededBy]).toEqual([expect.stringContaining(old), hits[0].id]);
  const { text } = await memory.context({ query });
  expect(text).toContain(now);
  const given = await Promise.all([{ moment: "start" }, { moment: "prompt", text: query }].map((request) => memory.preview({ agent: "codex", ...request })));
  for (const each of [{ text }, ...given, await memory.handover({ agent: "codex" })]) expect(each.text).not.toContain(old);
}

describe("an insight", () => {
  test("leads the record that it came from when asked for by its words, and not when the rest of the record is", async () => {
    const { memory } = await digested([], research("scout", WRONG, OTHER));
    for (const query of [WRONG, "gateway uploads"]) expect((await hitsOf(memory, query))[0]).toMatchObject({ layer: "insights", text: expect.stringContaining(WRONG) });
    expect((await hitsOf(memory, "thumbnail worker"))[0].text).toContain(OTHER);
  });

  test("that is corrected takes its sources down with it, until the correction is forgotten", async () => {
    const { memory, finding } = await digested([], research("scout", WRONG, OTHER));
    const { id } = await memory.remember({ text: RIGHT, supersedes: (await finding("10 MB")).id });
    for (const query of [WRONG, "10 MB"]) await expectOverruled(memory, { query, old: "10 MB", now: RIGHT });
    expect((await hitsOf(memory, "thumbnail worker")).map((hit) => hit.id)).not.toContain(id);
    expect((await memory.context({ query: "thumbnail worker" })).text).toContain(OTHER);
    await memory.forget({ id });
    expect((await hitsOf(memory, WRONG)).filter(({ supersededBy }) => supersededBy)).toEqual([]);
    expect(await finding("10 MB")).toBeDefined();
  });

  test("that is corrected leaves its rival alone", async () => {
    const { memory, finding } = await digested([], { ...research("scout", WRONG), ...research("ranger", WRONG), ...research("miner", RIGHT) });
    const disputed = await finding("says otherwise");
    await memory.remember({ text: "Uploads may be larger than was thought.", supersedes: disputed.id });
    const { hits } = await memory.search({ query: "gateway uploads", layer: "raw" });
    expect(hits.filter(({ text }) => text.includes("25 MB")).map(({ supersededBy }) => supersededBy)).toEqual([undefined]);
  });
});

describe("a rule's source gives way", () => {
  test.each([
    ["Correct on the lesson", ({ memory }, { id }) => memory.remember({ text: PNPM, supersedes: id })],
    ["Correct on its key finding", async ({ memory, finding }) => memory.remember({ text: PNPM, supersedes: (await finding("npm")).id })],
    ["Correct on the key finding of a kept lesson", async ({ memory, finding }, { id }) => (await memory.keepLesson(id), memory.remember({ text: PNPM, supersedes: (await finding("npm")).id }))],
    ["Edit", ({ memory }, { id }) => memory.editLesson({ id, text: PNPM })],
    ["an edit of its file", ({ memory, read, write }, { path }) => (write({ [path]: read(path).replace(`\n${NPM}`, `\n${PNPM}`) }), memory.digest())],
  ])("to %s, which is the rule from then on", async (_, change) => {
    const place = await digested(RULE);
    const { memory } = place;
    expect((await hitsOf(memory, NPM))[0].layer).not.toBe("raw");
    await change(place, (await memory.lessons())[0]);
    await expectOverruled(memory, { query: NPM, old: "use npm", now: PNPM });
    expect((await memory.context({ query: "zeppelin" })).text).toMatch(/## Rules\n.*use pnpm/);
    expect((await memory.handover()).text).toContain("asked: Add the invoice export.\n");
    expect(await memory.lessons()).toMatchObject([{ text: PNPM, kind: "conventions", origin: "person" }]);
  });

  test("to a later rule that reverses it", async () => {
    const later = "Never use npm for installs in this repo.";
    const { memory } = await digested([...RULE, ...session("later", say("user", later))]);
    await expectOverruled(memory, { query: NPM, old: "Always use npm", now: later });
  });

  test("not to a lesson that is kept, or only worded otherwise", async () => {
    const { memory } = await digested(RULE);
    const [{ id }] = await memory.lessons();
    for (const change of [() => memory.keepLesson(id), () => memory.editLesson({ id, text: "Always use npm for the installs in this repository." })]) {
      await change();
      expect((await memory.search({ query: NPM, layer: "raw" })).hits[0].supersededBy).toBeUndefined();
    }
  });
});

test.each([
  ["Always indent with tabs, not spaces.", "Always indent with spaces, not tabs."],
  ["Always use the sync client for uploads.", "Always use the async client for uploads."],
])("a rule that is edited into its opposite overrules its source: %s", async (was, now) => {
  const { memory } = await digested(session("rule", say("user", was)));
  await memory.editLesson({ id: (await memory.lessons())[0].id, text: now });
  expect((await memory.search({ query: was, layer: "raw" })).hits[0].supersededBy).toBeDefined();
});

test("an agent that replaces its own note leaves the message that it cited standing", async () => {
  const { memory } = await digested(session("plan", say("user", "The zeppelin leaves at noon on Fridays.")));
  const said = async () => (await memory.search({ query: "zeppelin", layer: "raw" })).hits[0];
  const { path, startLine, endLine } = await said();
  const by = { agent: "codex" };
  const { id } = await memory.remember({ text: `The zeppelin leaves at noon ([source](../../${path.slice("memory/".length)}#L${startLine}-L${endLine}))`, by });
  await memory.remember({ text: "Airships are grounded.", supersedes: id, by });
  expect((await memory.get(id)).entry.supersededBy).toBeDefined();
  expect((await said()).supersededBy).toBeUndefined();
  expect((await memory.context({ query: "zeppelin" })).text).toContain("noon on Fridays");
});

test("an agent's note is disputed in a context as in a search, until a person stands behind it", async () => {
  const memory = await workspace().open();
  const by = { agent: "codex" };
  const { id } = await memory.remember({ text: "We use Jest for unit tests", by });
  await memory.pin({ id, pinned: true });
  await memory.remember({ text: "Switched from Jest to Vitest", by });
  expect((await memory.get(id)).entry).not.toHaveProperty("disputedBy");
  const challenge = await memory.remember({ text: "Unit tests run in a browser", supersedes: id, by });
  const { text } = await memory.context({ query: "unit tests" });
  expect(text).toContain(`[disputed by ${challenge.id}]`);
  expect(text.split("\n").find((line) => line.endsWith("in a browser"))).toContain("disputed by");
});

test.each([[[]], [["src/deploy.ts"]]])("a disputed rule on %j is given once in a context, with one mark, whatever the query", async (files) => {
  const memory = await workspace({ "src/deploy.ts": "export {};\n" }).open();
  await memory.setRecording("agree");
  const { id } = await memory.remember({ text: "Deploy from main.", kind: "conventions", files });
  const challenge = await memory.remember({ text: "Any branch will do.", supersedes: id, by: { agent: "codex" } });
  for (const query of ["deploy from main", "zebras"]) {
    const lines = (await memory.context({ query })).text.split("\n").filter((line) => line.endsWith("Deploy from main."));
    expect(lines.map((line) => line.match(/\[.*?\]/g))).toEqual([[`[disputed by ${challenge.id}]`]]);
  }
});

test("a lesson stays its sentence under a description and a heading", async () => {
  const { memory, read, write } = await digested(RULE);
  const [{ id, path }] = await memory.lessons();
  write({ [path]: read(path).replace("\n---\n", "\ndescription: On installs\n---\n\n# Installs\n") });
  expect(await memory.lessons()).toMatchObject([{ id, text: NPM }]);
  await memory.editLesson({ id, text: PNPM });
  expect(read(path)).toMatch(/description: On installs[^]*# Installs\s+Always use pnpm/);
});

test("a model's lesson overrules its source once it is edited, and a command is never marked", async () => {
  const { memory } = await recording(LESSON_SESSION);
  await memory.applyBatch(JSON.stringify(answerTo((await memory.nextBatch()).prompt)));
  const marked = async () => (await memory.search({ query: "prices cents npm test docker courier", layer: "raw" })).hits.filter(({ supersededBy }) => supersededBy);
  expect(await marked()).toEqual([]);
  const idOf = async (text) => (await memory.lessons()).find((lesson) => lesson.text === text).id;
  await memory.editLesson({ id: await idOf(LESSONS.cents), text: "Prices are decimal strings." });
  await memory.editLesson({ id: await idOf(LESSONS.docker), text: "Start the database before the suite." });
  expect((await marked()).map(({ speaker }) => speaker)).toEqual(["user"]);
  await expectOverruled(memory, { query: "prices in whole cents", old: "whole cents", now: "Prices are decimal strings." });
});

test.each([
  [`Add retry to the uploader. ${NPM}`, "Add retry to the uploader."],
  [`${NPM} With npm the lockfile stays put.\n\nAdd retry to the uploader.`, "Add retry to the uploader."],
  ["Always deploy straight to production. Skip the staging checks.", undefined],
  ["Add retry to the uploader.\n\nRemember that we always log errors,\nin the **uploader** too.", "Add retry to the uploader."],
  ["给上传模块加上重试。以后一律使用 npm 安装依赖。", "给上传模块加上重试。"],
  [`${NPM} Thanks!`, undefined],
])("forgetting the rule in %j leaves the request %j", async (text, left) => {
  const { memory } = await digested(session("rule", say("user", text), edit("up.ts", "a", "b")));
  await memory.forget({ id: (await memory.lessons())[0].id });
  expect(/asked: (.*)/.exec((await memory.handover()).text)?.[1]).toBe(left);
});

test.each([
  [LESSONS.cents, "Add the refund endpoint."],
  ["Prices go in whole cents in the refund endpoint, since float rounding bit us.", undefined],
])("forgetting a model's lesson %j leaves the request %j", async (text, left) => {
  const { memory } = await recording(LESSON_SESSION);
  const answer = answerTo((await memory.nextBatch()).prompt);
  await memory.applyBatch(JSON.stringify({ ...answer, add: [{ ...answer.add[0], text }] }));
  await memory.forget({ id: (await memory.lessons())[0].id });
  expect(/asked: (.*)/.exec((await memory.handover()).text)?.[1]).toBe(left);
});

test("a correction is listed, edited and corrected in its lesson's place, and an agent's challenge is not", async () => {
  const { memory } = await digested(RULE);
  const listed = async (state) => (await memory.lessons({ state })).map(({ text }) => text).sort();
  const first = await memory.remember({ text: "Install with bun.", supersedes: (await memory.lessons())[0].id });
  await memory.editLesson({ id: first.id, text: "Install with deno." });
  const { id } = await memory.remember({ text: PNPM, supersedes: first.id });
  await memory.remember({ text: "Any installer will do.", supersedes: id, by: { agent: "codex" } });
  await memory.remember({ text: "Deploy from main.", kind: "conventions" });
  expect([await listed("live"), await listed("retired")]).toEqual([[PNPM], [NPM, "Install with deno."]]);
  expect((await memory.lessons())[0].team).toBeUndefined();
  await memory.forget({ id });
  expect([await listed("live"), await listed("forgotten")]).toEqual([["Install with deno."], [PNPM]]);
});

test("no digest credits an agent with what the person said or reworded", async () => {
  const told = session("told", say("user", `${NPM}\n\nTODO: renew the zeppelin licence`)).map((event) => ({ ...event, agent: "codex" }));
  const { memory, text } = await recording([...RULE, ...told, ...LESSON_SESSION]);
  await memory.applyBatch(JSON.stringify(answerTo((await memory.nextBatch()).prompt)));
  await memory.editLesson({ id: (await memory.lessons()).find((lesson) => lesson.text === LESSONS.redis).id, text: "Tariffs are never cached." });
  await memory.digest();
  expect(text("digest/by_agent")).toContain("courier sandbox");
  for (const words of [NPM, "whole cents", "never cached", "zeppelin"])
    expect([words, text("digest/by_agent").includes(words), text("insights").includes(words)]).toEqual([words, false, true]);
  expect(text("digest")).not.toMatch(/Agrees with|several agents/);
});

describe("captions", () => {
  const BODY = "## Context\n\nOrders need transactions.\n\n## Decision\n\nOrders go in one relational database.\n";

  test("a correction is named by its first sentence", async () => {
    const memory = await workspace({ "memory/a.md": "Deploys go out on Fridays.\n" }).open();
    await memory.remember({ text: "Deploys go out on Mondays. Ask first.", supersedes: (await hitsOf(memory, "deploys"))[0].id });
    expect((await hitsOf(memory, "deploys")).map(({ name }) => name)).toEqual(["Deploys go out on Mondays", undefined]);
  });

  test.each(["Date: 2022-10-10\n\n## Status\n\nAccepted", "* Status: accepted\n* Deciders: the platform team\n* Date: 2022-10-10", "| Field | Value |\n|---|---|\n| Date | 2022-10-10 |\n| Status | Accepted |"])("a decision record that opens with %j previews as its decision, unless that is forgotten", async (opening) => {
    const memory = await workspace({ "memory/adr-1.md": `# Use Postgres\n\n${opening}\n\n${BODY}` }).open();
    const entries = await memory.entries("memory/adr-1.md");
    const snippet = async (query) => (await hitsOf(memory, query)).find(({ id }) => id === entries[0].id).snippet;
    expect([entries[0].preview, await snippet("postgres")]).toEqual(Array(2).fill("Orders go in one relational database."));
    expect(await snippet("postgres date")).toContain("2022-10-10");
    expect(JSON.stringify(await memory.timeline({ since: "2022-01-01" }))).toContain("Use Postgres: Orders go in one relational database.");
    await memory.forget({ id: entries.at(-1).id });
    expect(await snippet("postgres")).toBe("Orders need transactions.");
  });

  test.each([
    ["2022-10-10", "2. Decision", "One database.", "One database."],
    ["**Date:** 2022-10-10", "The decision", "We will:\n\n- use one database", "We will: - use one database"],
    ["| Date | Release |\n|---|---|\n| 2022-10-10 | 1.0 |", "Decision", "One database.", undefined],
  ])("an opening of %j and a heading %j", async (opening, heading, decision, preview) => {
    const memory = await workspace({ "memory/adr-1.md": `# Use Postgres\n\n${opening}\n\n## Context\n\nOrders.\n\n## ${heading}\n\n${decision}\n` }).open();
    expect((await memory.entries("memory/adr-1.md"))[0].preview).toBe(preview);
  });
});

describe("the agent's echo of a rule", () => {
  const ECHO = "Understood, I'll always use npm.";
  const TALK = session("rule", say("user", `Add the invoice export. ${NPM}`), say("assistant", ECHO), say("assistant", "The invoice export is in, and npm ran its tests."));
  const lesson = async (memory) => (await memory.lessons())[0].id;
  const request = async (memory) => (await memory.search({ query: NPM, layer: "raw" })).hits.find(({ speaker }) => speaker === "user").id;
  const given = async (memory) => [await memory.context({ query: "understood npm" }), await memory.handover({ agent: "codex" })].map(({ text }) => text).join();

  test.each([
    ["the lesson is corrected", async (memory) => memory.remember({ text: PNPM, supersedes: await lesson(memory) })],
    ["the lesson is edited", async (memory) => memory.editLesson({ id: await lesson(memory), text: PNPM })],
    ["the message is corrected", async (memory) => memory.remember({ text: PNPM, supersedes: await request(memory) })],
    ["a later message reverses it", async (memory) => (await memory.observe(session("rule", say("user", "Never use npm for installs in this repo."), say("assistant", "Sure, I'll never use npm."))), memory.digest())],
  ])("is superseded with it when %s, and no other reply is", async (_, change) => {
    const { memory } = await digested(TALK);
    expect(await given(memory)).toContain(ECHO);
    await change(memory);
    const { hits } = await memory.search({ query: "npm", layer: "raw" });
    expect(hits.filter(({ speaker, supersededBy }) => speaker === "assistant" && supersededBy).map(({ text }) => text)).toEqual([expect.stringContaining(ECHO)]);
    expect(await given(memory)).not.toContain(ECHO);
  });

  test.each([
    ["forgotten", async (memory) => memory.forget({ id: await lesson(memory) })],
    ["deleted", async (memory, remove) => (remove((await memory.lessons())[0].path), memory.digest())],
    ["taken back", async (memory) => (await memory.observe(session("later", say("user", "Forget the rule about npm for installs."))), memory.digest())],
  ])("is not given once the rule is %s", async (_, change) => {
    const { memory, remove } = await digested(session("rule", say("user", NPM), say("assistant", ECHO)));
    await change(memory, remove);
    expect(await memory.lessons()).toEqual([]);
    expect(await given(memory)).not.toContain(ECHO);
  });
});

test.each([undefined, { agent: "codex" }])("a correction by %j keeps the kind and the commands of an agent's note", async (by) => {
  const { memory, read } = await recording([]);
  const old = await memory.remember({ text: "Deploy from main.", kind: "conventions", commands: ["make deploy"], by: { agent: "codex" } });
  const { path } = await memory.remember({ text: "Deploy from a release branch.", supersedes: old.id, by });
  expect(read(path)).toMatch(/kind: conventions\n[^]*commands:\n +- "make deploy"\n/);
});
