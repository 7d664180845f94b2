import { appendFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatEvent, parseEvents } from "../../src/engine/records/record-format";
import { record } from "../../src/engine/capture/recorder";
import { CONTEXT_CLOSING, CONTEXT_OPENING } from "../../src/api/context-text";
import { assembleServices } from "../../src/engine/services";
import { outlineMarkdown } from "../../src/engine/store/outline";
import { edit, fail, pass, POOL_STORY, recording, say, START, timed } from "../support/events";
import { texts, workspace } from "../support/workspace";

const TOKEN = `ghp_${"aB3x".repeat(9)}`;

describe("a record", () => {
  test("is readable Markdown, and searchable at once", async () => {
    const place = workspace();
    place.git("init", "-b", "feature/pool");
    const events = timed([fail("npm test", "Error: pool timeout", { cwd: place.file("api"), durationMs: 840, session: "s1" }), edit("src/pool.ts", "max: 2", "max: 20", { session: "s1", model: "m", tokens: 7 })]);
    expect(place.json(["observe"], { input: events.map((event) => JSON.stringify(event)).join("\r\n"), env: { TZ: "Europe/Berlin" } })).toMatchObject({ recorded: 2, skipped: 0 });
    const [{ path }] = place.json(["search", "pool timeout", "--session", "s1", "--agent", "user"]).hits;
    expect(path).toMatch(/^memory\/raw\/user\/20260211_110000_feature-pool-\w{4}\.md$/);
    expect(place.read(path).split("\n")).toEqual([
      ...["---", "agent: user", "session: s1", "timestamp: 2026-02-11T11:00:00+01:00", "branch: feature/pool", "model: m", "tokens_used: 7", "recorded_by: workspace-memory", "---", ""],
      ...["## Command failed · 2026-02-11 11:00:00 +01:00", "", "```sh", "npm test", "```", "", "Exit 1, 840 ms, in `api`", "", "```text", "Error: pool timeout", "```", ""],
      ...["## File edited · 2026-02-11 11:00:10 +01:00", "", "`src/pool.ts`", "", "```diff", "@@ -1 +1 @@", "-max: 2", "+max: 20", "```", ""],
    ]);
    expect(place.git("status", "--porcelain", "-uall")).toBe("");
  });

  test("keeps any text as text, and reads back the same", () => {
    const piece = fc.constantFrom("```", "````text", "~~~", "\n", "\n", "## Command passed · 2026-02-11 10:00:00 +00:00", "---", "<!--", "a", " ", "`");
    const text = fc.array(piece, { minLength: 1, maxLength: 12 }).map((pieces) => `x${pieces.join("")}`);
    const property = fc.property(text, text, (one, other) => {
      const path = one.replaceAll("\n", "");
      for (const event of [
        { type: "exec", command: one.trimEnd(), cwd: path, exitCode: 1, verdict: "failed", output: other },
        { type: "message", role: "user", text: one, recalled: false },
        { type: "file", change: "renamed", path, from: "a`b", diff: other },
      ]) {
        const lines = formatEvent(event, new Date(START)).split("\n");
        const [, , ...extra] = outlineMarkdown(lines, 0).sections;
        expect([parseEvents(lines), extra]).toEqual([[{ event: { ...event, time: START }, startLine: 2, endLine: lines.length - 1 }], []]);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each(["../../x", "raw", "CON", "a\n---\nb: c", "🙂"])("of the agent %j stays in raw/", async (agent) => {
    const { memory, paths } = await recording([say("user", "zebra", { agent, session: agent })]);
    expect(paths("")).toEqual([expect.stringMatching(/^memory\/raw\/[\w-]+\/[\w-]+\.md$/)]);
    expect((await memory.search({ query: "zebra" })).hits).toMatchObject([{ layer: "raw", agent: agent.replaceAll("\n", " ") }]);
  });

  test("that a person has edited is left alone, and the session goes on in another", async () => {
    const { memory, paths, read, file } = await recording([edit("a.ts", "1", "2")]);
    const [path] = paths("raw");
    appendFileSync(file(path), "\n```\nmy own remark");
    const edited = read(path);
    await memory.observe(timed([edit("a.ts", "2", "zebra")], START + 1000));
    expect([read(path), paths("raw").length, (await texts(memory, "zebra")).length]).toEqual([edited, 2, 1]);
  });
});

describe("what is skipped", () => {
  const files = { ".gitignore": "dist/\n*.log\n", "pkg/.gitignore": "!keep.log\n" };

  test.each([
    [pass("cd src && ls"), "navigation"],
    [pass(" echo hidden"), "private"],
    [pass("memory search pool"), "recall"],
    [{ type: "tool", tool: "mcp__memory__memory_search", output: "x" }, "recall"],
    [say("user", `${CONTEXT_OPENING}\nWe decided to use pnpm.\n${CONTEXT_CLOSING}`), "empty"],
    [edit("config/.env.local", "a", "b"), "excluded file"],
    [edit("dist/a.js", "a", "b"), "ignored file"],
    [edit("pkg/other.log", "a", "b"), "ignored file"],
    [edit("memory/MEMORY.md", "a", "b"), "memory itself"],
    [edit("../other/a.ts", "a", "b"), "outside the workspace"],
    [edit("a.dat", "a", "\0"), "binary file"],
    [{ type: "edit_file", path: "a.ts", before: "a\n", after: "a\r\n" }, "no change"],
    [{ type: "exec" }, "invalid"],
    [{ type: "exec", command: "a", exitCode: "one" }, "invalid"],
    [{ type: "exec", command: "a", time: "01/02/2026" }, "invalid"],
    [null, "invalid"],
  ])("%j: %s", async (event, reason) => {
    const { memory, paths } = await recording([], { files });
    expect(await memory.observe([event])).toMatchObject({ recorded: 0, skipped: 1, reasons: { [reason]: 1 } });
    expect(paths("raw")).toEqual([]);
  });

  test("a workspace can add exclusions, and cannot take ours away", async () => {
    const place = workspace({ ...files, ".vscode/settings.json": '{"memory.capture.exclude": ["!.env", "docs/"]}' });
    expect(await (await place.open()).recordable([".env", "docs/a.md", "pkg/keep.log", place.file("src/a.ts")])).toEqual(["pkg/keep.log", place.file("src/a.ts")]);
  });

  test("a repeat, unless a file changed in between", async () => {
    const again = fail("npm test", "Error: boom (12 ms)");
    const { observed } = await recording([again, fail("npm test", "Error: boom (15 ms)"), edit("a.ts", "1", "2"), again, pass("npm test"), again]);
    expect(observed).toMatchObject({ recorded: 5, reasons: { repeat: 1 } });
  });

  test("an id that was seen before, also in an earlier call", async () => {
    const event = say("user", "zebra", { id: "e1", session: "s" });
    const { memory, observed } = await recording([event, event, { ...event, session: "other" }]);
    expect([observed.recorded, (await memory.observe([event])).recorded]).toEqual([2, 0]);
  });

  test("an event over the limit, while the rest go on", async () => {
    const { observed } = await recording([fail("a", "x".repeat(17 << 20)), say("user", "zebra")]);
    expect(observed).toMatchObject({ recorded: 1, errors: [{ index: 0, message: expect.stringContaining("16 MB") }] });
  });
});

describe("edits", () => {
  test("in a burst become one, and one that is undone becomes none", async () => {
    const { text, memory } = await recording([edit("a.ts", "max: 2", "max: 10"), edit("a.ts", "max: 10", "max: 15"), edit("b.ts", "x", "y"), edit("b.ts", "y", "x")]);
    expect(text("raw").match(/^[+-]\w.*|^## File/gm)).toEqual(["## File", "-max: 2", "+max: 15"]);
    await memory.observe(timed([edit("c.ts", "1", "2")], START + 50_000));
    await memory.observe(timed([edit("c.ts", "2", "3")], START + 60_000));
    expect(text("raw").match(/^[+-]\d/gm)).toEqual(["-1", "+3"]);
  });

  test("of a 1 MB file, 500 times over, leave a small record", async () => {
    const { memory, text } = await recording();
    const big = Array.from({ length: 20_000 }, (_, at) => `+line ${at} ${"x".repeat(40)}`).join("\n");
    for (let round = 0; round < 10; round++) await memory.observe(Array.from({ length: 50 }, (_, at) => ({ type: "edit_file", path: "big.txt", diff: `@@ -1 +1 @@\n+${round} ${at}\n${big}` })));
    expect(text("raw").length).toBeLessThan(3000);
    expect(text("raw")).toContain("+9 49");
  });

  test("given as whole texts become a diff, and a checkout one line", async () => {
    const { text } = await recording([
      { type: "edit_file", path: "a.ts", before: "a\nb\nc\nd\ne\n", after: "a\nb\nC\nd\ne" },
      { type: "bulk_change", count: 3000, paths: ["lib/a", "lib/b", "src/c"] },
    ]);
    expect(text("raw")).toContain("@@ -2 +2 @@\n b\n-c\n+C\n d\n```");
    expect(text("raw")).toMatch(/\n3000 files, mostly in `lib`, `src`\n$/);
  });
});

describe("secrets", () => {
  test("reach no record, digest or index, in any field", async () => {
    const coloured = `${TOKEN.slice(0, 12)}\x1b[31m${TOKEN.slice(12)}\x1b[0m`;
    const keyBody = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7".repeat(2);
    const key = ["-----BEGIN", "PRIVATE KEY-----"].join(" ");
    const { memory, everything } = await recording([
      fail(`deploy --token ${TOKEN}`, `Error: denied for ${coloured}`, { session: TOKEN, task: TOKEN }),
      { type: "write_file", path: "src/key.ts", after: `${key}\n${keyBody}\n${keyBody}\n` },
      edit("src/a.ts", "x", `${"y".repeat(140)} ${TOKEN}`),
      { type: "tool", tool: "http", input: { headers: { Authorization: `Bearer ${TOKEN}` } }, output: { token: TOKEN } },
      say("user", `The root cause was that the key ${TOKEN} expired. Mail ops@example.com`),
      { type: "tool", tool: "Bash", input: { command: "env" }, output: "PLAIN=aB3xaB3x" },
      pass("printenv", { output: "PLAIN=aB3xaB3x" }),
      pass("cat .env", { output: "PLAIN=aB3xaB3x" }),
    ]);
    await memory.digest();
    await memory.index();
    expect(everything()).toContain("[redacted:");
    for (const secret of ["aB3xaB3x", "ab3xab3x", "ops@example", keyBody.slice(0, 20)]) expect(everything()).not.toContain(secret);
  });

  test("an event is dropped when masking fails", async () => {
    const place = workspace();
    const services = await assembleServices({ workspace: place.root, runtimeDir: "" });
    const redact = () => {
      throw new Error("boom");
    };
    expect(await record([say("user", TOKEN)], { ...services, redact })).toMatchObject({ recorded: 0, skipped: 1 });
    expect(place.list()).toEqual([]);
  });
});

describe("consent", () => {
  test("nothing is recorded before a yes, which a repository cannot supply", async () => {
    const agreed = await recording(POOL_STORY);
    const clone = workspace(Object.fromEntries(agreed.list().filter((path) => agreed.readIfFile(path)).map((path) => [path, agreed.read(path)])));
    const memory = await clone.open();
    expect([(await memory.status()).capture.state, (await memory.observe([say("user", "zebra")])).recorded]).toEqual(["unasked", 0]);
  });

  test("a pause holds for every door, through observe and init, until resume", async () => {
    const { memory, json } = await recording();
    const input = JSON.stringify(say("user", "zebra"));
    json(["pause"]);
    json(["init"]);
    expect([json(["observe"], { input }), await memory.observe([say("user", "zebra")])]).toMatchObject([{ recorded: 0, reasons: { paused: 1 } }, { recorded: 0 }]);
    json(["resume"]);
    expect((await memory.observe([say("user", "zebra")])).recorded).toBe(1);
  });

  test("the setting turns recording off", async () => {
    expect((await recording(POOL_STORY, { settings: { enableObservations: false } })).list()).toEqual([]);
  });
});

test("other extensions get a file's text masked as its diff is, under the event's own type", async () => {
  const { memory } = await recording([], { settings: { "redaction.deny": ["edit"] } });
  const [event] = await memory.screen([{ type: "edit_file", path: ".flaskenv.local", before: "", after: "GATE=swordfish77\n" }]);
  expect(event).toMatchObject({ type: "edit_file", after: "GATE=[redacted:secret]\n" });
});

test.each([".flaskenv", ".secrets", "prod.tfvars"])("a change to %s is not recorded", async (path) => {
  const { memory } = await recording([]);
  expect(await memory.observe([{ type: "edit_file", path, before: "", after: "PORT=1\n" }])).toMatchObject({ recorded: 0, errors: [] });
});
