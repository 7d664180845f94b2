import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hostNamed } from "../../src/agents/hosts/all";
import { EventBuilder } from "../../src/agents/import/event-builder";
import { openRecording } from "../../src/engine/recording";
import { edit, pass, recording, say, START } from "../support/events";
import { scratchFolder, workspace } from "../support/workspace";

const diff = (text, path = "plan.js") => ({ type: "edit_file", path, diff: text, agent: "claude-code" });
const byHook = async (root, ...events) => {
  const hook = await openRecording({ workspace: root });
  for (const event of events) await hook.observe([event], "hook");
};

describe("a line that is written during a pause", () => {
  const OLD = "const before = true;\n";
  const LINE = "const surprise = 'launch sale';";
  const paused = async (line = LINE) => {
    const place = await recording([], { files: { "plan.js": OLD }, now: undefined });
    place.json(["pause"]);
    place.write({ "plan.js": `${OLD}${line}\n` });
    place.json(["resume"]);
    return place;
  };

  test.each([
    ["context", diff(`@@ -2 +2 @@\n ${LINE}\n+const after = 1;`)],
    ["a hunk's heading", diff(`@@ ${LINE}\n+const after = 1;`)],
    ["a removed line", diff(`@@ -2 +2 @@\n-${LINE}\n+const after = 1;`)],
    ["a quoted part", diff("@@ @@\n-launch sale\n+const after = 1;")],
    ["a reworded line", diff("@@ -2 +2 @@\n-const surprise = 'launch sale';\n+let plan = 'launch sale';\n+const after = 1;")],
    ["part of a whole file elsewhere", { type: "write_file", path: "b.js", after: `  ${LINE}\nconst after = 1;\n` }],
    ["output", pass("./show.sh", { output: `plan.js:2:${LINE}\nconst after = 1;` })],
  ])("is not recorded as %s", async (_name, event) => {
    const { root, text, everything, remove } = await paused();
    await byHook(root, event, diff("@@ -2 +2 @@\n-const before = true;", "other.js"));
    expect(text("raw")).toMatch(/const after = 1/);
    expect(text("raw")).toContain("-const before = true;");
    remove("plan.js");
    expect(everything()).not.toContain("launch sale");
  });

  test("stays out after it is reworded, masked or cut", async () => {
    const line = `const surprise = 'launch sale for ann@corp.io'; // ${"and so on ".repeat(30)}`;
    const { root, text } = await paused(line);
    await byHook(root, diff(`@@ -2 +2 @@\n-${line}\n+const surprise = 'launch sale for ann@corp.io';`), pass("make"));
    await byHook(root, diff("@@ -2 +2 @@\n-const surprise = 'launch sale for ann@corp.io';"));
    expect(text("raw").match(/File edited/g)).toHaveLength(2);
    expect(text("raw")).not.toContain("launch sale");
  });

  test("stays out when it was written in another worktree", async () => {
    const main = await recording([], { files: { "plan.js": OLD }, now: undefined });
    for (const args of [["init"], ["add", "plan.js"], ["commit", "-m", "first"]]) main.git(...args);
    const linked = workspace({}, join(scratchFolder(), "linked"));
    main.git("worktree", "add", linked.root);
    await main.memory.setRecording("pause");
    linked.write({ "plan.js": `${LINE}\n` });
    await main.memory.setRecording("resume");
    await byHook(linked.root, diff(`@@ -1 +1 @@\n-${LINE}\n+const after = 1;`));
    expect(main.text("raw")).toContain("-[not recorded]\n+const after = 1;");
  });
});

describe("erased text", () => {
  const LINE = 'door = "correct horse"';
  const requests = {
    matching: () => ({ matching: "Correct HORSE" }),
    since: () => ({ since: "2020" }),
    id: async ({ memory, paths }) => ({ id: (await memory.entries(paths("raw")[0])).find(({ text }) => text.includes("horse")).id }),
  };

  test.each(Object.keys(requests))("stays out after erasing by %s", async (way) => {
    const place = await recording([edit("app.toml", "", LINE)]);
    await place.memory.erase({ ...(await requests[way](place)), confirmed: true });
    const events = [
      `@@ -1 +1 @@\n ${LINE}\n+port = 8080`,
      '@@ @@\n-correct horse\n+from the vault',
      `@@ -1 +1 @@\n-${LINE}\n+${LINE} # old`,
      `@@ -1 +1 @@\n-${LINE} # old\n+door = env.DOOR`,
    ].flatMap((text, at) => [diff(text, "app.toml"), pass(`./show.sh ${at}`, { output: LINE })]);
    await byHook(place.root, ...events);
    await place.memory.observe([{ type: "edit_file", path: "app.toml", before: `${LINE}\n`, after: "" }]);
    expect(place.text("raw")).toMatch(/\+port = 8080[^]*\+door = env\.DOOR/);
    expect(place.everything()).not.toMatch(/horse/i);
  });

  test("stays out of commands, messages and tool calls, and other text does not", async () => {
    const { memory, text } = await recording([say("user", 'use C:\\Zebra'), pass("echo 'gate: open sesame' >> app.yml && ./login x7k2m9qq41")]);
    await memory.erase({ matching: "c:\\zebra", confirmed: true });
    await memory.erase({ since: "2020", confirmed: true });
    await memory.observe([
      say("user", "İ moved c:\\ZEBRA to c:\\lion"),
      { type: "tool", tool: "open", input: { path: "C:\\zebra" } },
      pass("sed -i s/x7k2m9qq41// app.yml"),
      edit("app.yml", "gate: open sesame", "port: 8080"),
    ]);
    expect(text("raw")).toContain("İ moved [not recorded] to c:\\lion");
    expect(text("raw")).not.toMatch(/zebra|x7k2|sesame/i);
  });

  test("includes a long command that ended in the last minute", async () => {
    const events = [pass("make older", { durationMs: 2000 }), pass("make slow", { durationMs: 65_000 })];
    const { memory, text } = await recording(events, { now: new Date(START + 76_000).toISOString() });
    await memory.erase({ since: "1m", confirmed: true });
    expect(text("raw").match(/make \w+/g)).toEqual(["make older"]);
  });

  test("leaves a long command that a hook dated by its end, and takes one that may be dated by its start", async () => {
    const events = [pass("make hooked", { agent: "claude-code", durationMs: 7_200_000 }), pass("make unsure", { agent: "copilot", durationMs: 7_200_000 })];
    const { memory, text } = await recording(events, { now: new Date(START + 7_200_000).toISOString() });
    await memory.erase({ since: "5m", confirmed: true });
    expect(text("raw").match(/make \w+/g)).toEqual(["make hooked"]);
  });
});

test("a text is erased in every letter case in which it is kept out", async () => {
  const { memory, text } = await recording([say("user", "Meet in İstanbul"), pass("make")]);
  await memory.erase({ matching: "istanbul", confirmed: true });
  expect(text("raw")).toMatch(/^(?![^]*stanbul)[^]*make/);
});

describe("what is erased is what is kept out", () => {
  test.each([
    ["added lines", "gate\n4821", diff("@@ -0 +1 @@\n+gate\n+4821\n+port = 80"), "+[not recorded]\n+[not recorded]\n+port = 80"],
    ["removed lines", "gate:\n  4821", diff("@@ -1 +1 @@\n-Gate:\n-  4821\n+port = 80"), "-[not recorded]\n-[not recorded]\n+port = 80"],
    ["lines that a diff parts", "gate\n4821", diff("@@ -1 +1 @@\n gate\n-none\n+4821"), " [not recorded]\n-none\n+[not recorded]"],
    ["Markdown", "my_pin.4821", say("user", "a\\_b is my\\_pin.4821 now"), "a\\_b is [not recorded] now"],
    ["JSON in another case", "É-4821", pass("./show.sh", { output: '"\\u00e9-4821"' }), '"[not recorded]"'],
  ])("as %s", async (_name, matching, event, shown) => {
    const { memory, text } = await recording([pass("make before"), event, pass("make after")]);
    await memory.erase({ matching, confirmed: true });
    expect(text("raw")).toMatch(/make before[^]*make after/);
    expect(text("raw")).not.toMatch(/\b4821\b/);
    await memory.observe([event]);
    expect(text("raw")).toContain(shown);
  });
});

describe("a command that ran partly in a private period", () => {
  const at = (minutes) => new Date(START + minutes * 60_000).toISOString();
  const run = (name, agent, more) => pass(`make ${name}`, { agent, durationMs: 120_000, ...more });
  const paused = async () => {
    const place = await recording([], { now: at(21) });
    place.json(["pause", "--now", at(10)]);
    place.json(["resume", "--now", at(20)]);
    return place;
  };

  test("is not recorded after a pause", async () => {
    const { memory, text } = await paused();
    await memory.observe([
      run("earlier", "codex", { time: at(9), imported: "once" }),
      run("into", "copilot", { time: at(9), imported: "once" }),
      run("imported", "codex", { time: at(21), imported: "once" }),
      run("hooked", "codex"),
      run("undated", "copilot"),
      run("later", "codex", { durationMs: 30_000 }),
    ]);
    expect(text("raw").match(/make \w+/g)).toEqual(["make earlier", "make later"]);
  });

  test("is not imported where only its call tells when it began", async () => {
    const { memory, text } = await paused();
    const builder = new EventBuilder(hostNamed("claude-code"), { session: "s1" });
    const events = [["early", 1, 2], ["across", 19, 21], ["background", 9, 11, true]].flatMap(([id, began, ended, isLate]) => [
      { time: at(began), steps: [{ kind: "call", id, name: "Bash", input: { command: `make ${id}` } }] },
      ...(isLate ? [{ time: at(began), steps: [{ kind: "result", id, output: "", isRunning: true }] }] : []),
      { time: at(ended), steps: [{ kind: "result", id, output: `done ${id}`, isLate }] },
    ]).flatMap((line) => builder.take(line));
    await memory.observe(events);
    expect(text("raw").match(/done \w+/g)).toEqual(["done early"]);
  });

  test("is not imported after an erasure", async () => {
    const { memory, text } = await recording([pass("make first")], { now: at(20) });
    await memory.erase({ since: at(10), confirmed: true });
    await memory.observe([run("into", "copilot", { time: at(9), imported: "once" }), run("earlier", "codex", { time: at(9), imported: "once" })]);
    expect(text("raw").match(/make \w+/g).sort()).toEqual(["make earlier", "make first"]);
  });
});
