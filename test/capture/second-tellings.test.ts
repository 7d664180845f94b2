import { describe, expect, test, vi } from "vitest";
import { SessionLog } from "../../src/engine/capture/session-log";
import { openRecording } from "../../src/engine/recording";
import { edit, fail, pass, POOL_ERROR, recording, say } from "../support/events";

const ran = (command, output = "done") => ({ type: "exec", command, output });
const hunks = (...each) => ({ type: "edit_file", path: "a.ts", diff: each.join("\n") });
const [MAX, IDLE] = ["@@ -3 +3 @@\n-pool({ max: 2 })\n+pool({ max: 20 })", "@@ -40 +40 @@\n-idle: 5\n+idle: 60"];

async function witnesses() {
  const place = await recording([], { now: undefined });
  const hooks = await openRecording({ workspace: place.root });
  const agent = (witness) => (event) => hooks.observe([{ ...event, agent: "copilot", session: "s1" }], witness);
  return {
    ...place,
    editor: (...events) => place.memory.observe(events),
    hook: agent("hook"),
    notice: agent("notice"),
    kinds: async () => (await place.memory.timeline()).items.map(({ agent, kind }) => `${agent} ${kind}`).sort(),
  };
}

describe("a command", () => {
  test("that was all of the user's session leaves no record, session or digest of theirs", async () => {
    const { editor, hook, paths, memory, text } = await witnesses();
    await editor(pass("npm test", { cwd: "api", durationMs: 1200 }));
    await memory.digest();
    await hook(ran("npm test"));
    await memory.digest();
    expect(text("raw/copilot")).toMatch(/Command passed.*Exit 0, 1\.2 s, in `api`/s);
    expect([...paths("raw/user"), ...paths("digest/by_agent/user")]).toEqual([]);
    expect((await memory.status()).capture.sessions.map(({ agent }) => agent)).toEqual(["copilot"]);
    await editor(pass("npm test"));
    expect(text("raw/user")).toContain("npm test");
  });

  test("leaves the user's other lines where they were", async () => {
    const { editor, hook, text, kinds, paths } = await witnesses();
    await editor(pass("make"), fail("npm test", POOL_ERROR), pass("make lint"));
    const before = text("raw/user").split("\n");
    await hook(fail("npm test", POOL_ERROR));
    expect(text("raw/user").split("\n")).toEqual(before.map((line) => expect.toBeOneOf([line, ""])));
    expect(await kinds()).toEqual(["copilot failure", "user command", "user command"]);
    await editor(pass("make docs"));
    expect(paths("raw/user")).toHaveLength(1);
  });

  test("gets its exit code in place, though more was recorded since", async () => {
    const { editor, hook, text } = await witnesses();
    await hook(ran("./deploy"));
    await hook(say("assistant", "Deployed."));
    const line = () => text("raw").split("\n").indexOf("Deployed.");
    const before = line();
    await editor(fail("./deploy", POOL_ERROR));
    expect(text("raw")).toMatch(/Command failed.*Exit 1/s);
    expect(line()).toBe(before);
  });

  test("is not given the exit code of the user's own run just before", async () => {
    const { editor, hook, kinds } = await witnesses();
    await editor(fail("npm test", POOL_ERROR), pass("npm test"));
    await hook(ran("npm test"));
    expect(await kinds()).toEqual(["copilot command", "user failure"]);
  });

  test.each(["editor notice hook", "notice editor hook", "notice hook editor", "hook editor notice"])("told by %s is one", async (order) => {
    const place = await witnesses();
    for (const witness of order.split(" ")) await place[witness](witness === "notice" ? ran("npm test") : pass("npm test"));
    expect(await place.kinds()).toEqual(["copilot command"]);
    expect(place.text("raw")).toContain("Exit 0");
  });

  test.each([
    ["added to", (text) => `${text}\nMy remark.\n`],
    ["changed to the same size", (text) => text.replace("ok", "OK")],
  ])("stays in a record that a person has %s", async (_, change) => {
    const { editor, hook, paths, write, text } = await witnesses();
    await editor(pass("npm test"));
    const edited = change(text("raw"));
    write({ [paths("raw")[0]]: edited });
    await hook(pass("npm test"));
    expect(text("raw")).toBe(edited);
  });

  test.each([1, 2])("is not lost when write %i of its move fails", async (failing) => {
    const { editor, hook, text } = await witnesses();
    await editor(pass("npm test"));
    const { commit } = SessionLog.prototype;
    let count = 0;
    const spy = vi.spyOn(SessionLog.prototype, "commit").mockImplementation(function () {
      if (++count === failing) throw new Error("The process died.");
      commit.call(this);
    });
    await expect(hook(pass("npm test"))).rejects.toThrow("died");
    spy.mockRestore();
    expect(text("raw").match(/npm test/g)).toHaveLength(failing);
  });
});

describe("an edit", () => {
  test("goes to the agent with the editor's whole lines, and the person's hunk stays theirs", async () => {
    const { editor, hook, text } = await witnesses();
    await editor(hunks(IDLE));
    await editor(hunks(MAX));
    await hook(edit("a.ts", "max: 2", "max: 20"));
    expect(text("raw/copilot")).toContain(`diff\n${MAX}\n\`\`\``);
    expect(text("raw/user")).toContain(`diff\n${IDLE}\n\`\`\``);
  });

  test.each([
    ["two hunks", hunks(MAX, IDLE)],
    ["one hunk", hunks("@@ -3 +3 @@\n-max: 2\n-idle: 5\n+max: 20\n+idle: 60")],
  ])("that the editor saw with another as %s is the agent's alone", async (_, seen) => {
    const { editor, hook, text, paths } = await witnesses();
    await editor(seen);
    await hook(edit("a.ts", "max: 2", "max: 20"));
    await hook(edit("a.ts", "idle: 5", "idle: 60"));
    expect(paths("raw/user")).toEqual([]);
    expect(text("raw").match(/^\+.*[26]0/gm)).toHaveLength(2);
  });

  test("that the person made to the same file is not taken", async () => {
    const { editor, hook, kinds } = await witnesses();
    await editor(hunks(IDLE));
    await hook(edit("a.ts", "max: 2", "max: 20"));
    await editor(hunks(MAX));
    expect(await kinds()).toEqual(["copilot edit", "user edit"]);
  });
});
