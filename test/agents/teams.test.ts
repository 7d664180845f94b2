import { join } from "node:path";
import { expect, test } from "vitest";
import { POOL_ERROR } from "../support/events";
import { scratchFolder, texts, workspace } from "../support/workspace";

function repository() {
  const place = workspace({ "README.md": "A project\n" });
  place.git("init", "-b", "main");
  const commit = () => (place.git("add", "-A"), place.git("commit", "-m", "Change"));
  commit();
  return {
    ...place,
    commit,
    /** Does each piece of work on a branch of its own, and merges them. A conflict throws. */
    async inParallel(...works) {
      for (const [at, work] of works.entries()) {
        place.git("switch", "-c", `branch-${at}`, "main");
        await work(await place.open({ now: `2026-03-0${at + 1}T10:00:00Z` }));
        commit();
      }
      place.git("switch", "main");
      for (const at of works.keys()) place.git("merge", "--no-edit", `branch-${at}`);
      return place.open();
    },
  };
}

test("two branches that each start a memory and add notes merge", async () => {
  const add = (text) => async (memory) => {
    await memory.init();
    await memory.remember({ text, kind: "decision" });
  };
  const merged = await repository().inParallel(add("Queues use Redis."), add("Queues use Redis, with retries."));
  expect(await texts(merged, "queues")).toHaveLength(2);
});

test("decisions about one note on several branches merge", async () => {
  const place = repository();
  const { id } = await (await place.open()).remember({ text: "Queues use Redis." });
  place.commit();
  const forget = (memory) => memory.forget({ id });
  const correct = (memory) => memory.remember({ text: "Queues use Postgres.", supersedes: id });
  const merged = await place.inParallel((memory) => memory.pin({ id, pinned: true }), forget, forget, correct);
  expect(await texts(merged, "queues")).toEqual(["Queues use Postgres."]);
});

test("what an agent does in a linked worktree outlives it, and stays out of git", async () => {
  const place = repository();
  const linked = workspace({}, join(scratchFolder(), "feature"));
  place.git("worktree", "add", linked.root);
  await (await linked.open()).setRecording("agree");
  const send = (payload) => linked.run(["hook", "claude-code"], { input: JSON.stringify({ session_id: "s", cwd: linked.root, ...payload }) });
  const command = { tool_name: "Bash", tool_input: { command: "npm test" } };
  send({ ...command, hook_event_name: "PostToolUseFailure", error: `Exit code 1\n${POOL_ERROR}` });
  send({ hook_event_name: "PostToolUse", tool_name: "Edit", tool_input: { file_path: linked.file("src/pool.ts"), old_string: "max: 2", new_string: "max: 20" } });
  send({ ...command, hook_event_name: "PostToolUse", tool_response: { stdout: "12 passed" } });
  place.git("worktree", "remove", "--force", linked.root);

  expect(place.json(["fix", POOL_ERROR]).fixes).toMatchObject([{ files: ["src/pool.ts"], agent: "claude-code", source: expect.stringMatching(/^memory\/raw\//) }]);
  expect(place.json(["search", "pool timeout"]).hits[0].layer).toBe("raw");
  expect(place.git("status", "--short", "-uall")).toBe("");
});
