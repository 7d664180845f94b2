import { homedir } from "node:os";
import { expect, test } from "vitest";
import { originLabelOf } from "../../src/api/learning-text";
import { newLastingId } from "../../src/engine/store/entry-id";
import { hooked } from "../delivery/support";
import { answerTo, LESSON_SESSION, LESSONS } from "../support/lessons";

async function shared() {
  const place = await hooked(LESSON_SESSION);
  const { memory, git } = place;
  git("init", "-b", "main");
  git("commit", "--allow-empty", "-m", "Start");
  git("switch", "-c", "refunds");
  await memory.applyBatch(JSON.stringify(answerTo((await memory.nextBatch()).prompt)));
  const learnt = await memory.lessons();
  const [rule, howto] = [LESSONS.cents, LESSONS.docker].map((text) => learnt.find((each) => each.text === text));
  const paths = [(await memory.share(rule.id)).path, (await memory.share(howto.id)).path];
  return { ...place, rule, paths };
}

test("a shared lesson stands alone in a teammate's clone, as the team's", async () => {
  const { paths, read } = await shared();
  expect(paths.map(read).join()).not.toMatch(/raw\/|session|\]\(/);
  const { memory, give, write } = await hooked();
  write({ [paths[0]]: read(paths[0]), [paths[1]]: read(paths[1]).replace("---\n", "---\npinned: true\n") });
  const lessons = await memory.lessons();
  expect(lessons).toMatchObject([{ team: true, sources: [], quote: "Prices go in whole cents here" }, { team: true, text: LESSONS.docker }]);
  expect(originLabelOf(lessons[0]).title).toBe("A teammate said it");
  const text = await give("start");
  expect(text).toContain(`## The team's rules\n- ${LESSONS.cents}`);
  expect(text).toContain(`## Learnt by the team\n- ${LESSONS.docker}`);
  expect(text).not.toMatch(/## .*user/);
  expect((await memory.search({ query: "whole cents" })).hits[0]).toMatchObject({ team: true });
  expect((await memory.context({ query: "refunds" })).text).toContain(`[team] ${LESSONS.cents}`);
});

test("a context gives no key finding whose lesson says something else by now", async () => {
  const { memory, read, write } = await hooked(LESSON_SESSION);
  await memory.applyBatch(JSON.stringify(answerTo((await memory.nextBatch()).prompt)));
  const { path } = (await memory.lessons()).find(({ text }) => text === LESSONS.redis);
  write({ [path]: read(path).replace("change hourly", "change daily") });
  const { text } = await memory.context({ query: "caching tariffs in Redis" });
  expect(read("memory/insights/key_findings.md")).toContain(LESSONS.redis);
  expect(text).toContain("change daily");
  expect(text).not.toContain(LESSONS.redis);
});

test("its author still reaches its sources, and erasing them names it", async () => {
  const { memory, rule, paths } = await shared();
  const lesson = (await memory.lessons()).find(({ id }) => id === rule.id);
  expect([lesson.team, lesson.sources]).toEqual([undefined, rule.sources]);
  const [source] = await memory.sources(rule.id);
  expect(source.text).toContain("whole cents");
  expect((await memory.erase({ id: source.id, confirmed: true })).left).toContain(paths[0]);
});

test("it is not forgotten on a branch that lacks it, as it is where it was deleted", async () => {
  const { memory, git, remove, rule, paths } = await shared();
  git("add", ".");
  git("commit", "-m", "Share");
  git("switch", "main");
  await memory.digest();
  expect(await memory.lessons({ state: "forgotten" })).toEqual([]);
  git("switch", "refunds");
  expect((await memory.lessons()).filter(({ id }) => id === rule.id)).toMatchObject([{ shared: true }]);
  remove(paths[0]);
  expect(await memory.lessons({ state: "forgotten" })).toMatchObject([{ id: rule.id }]);
});

test("a shared note names neither the clone's folder nor the home folder", async () => {
  const { memory, root, read } = await hooked();
  const { id } = await memory.remember({ text: `${root}/bin/seed reads ${homedir()}/.seeds`, by: { agent: "codex", session: "s-77" } });
  const { path } = await memory.share(id);
  expect(path).toMatch(/\/bin-seed-reads-seeds-\w{6}\.md$/);
  expect(read(path)).toContain("\n./bin/seed reads ~/.seeds\n");
  expect(read(path)).not.toContain("s-77");
});

test("a shared note's name loses what has been masked since", async () => {
  const { memory, open } = await hooked();
  const { id } = await memory.remember({ text: "Falcon ships on Monday.", by: { agent: "codex" } });
  const { path } = await (await open({ settings: { "redaction.deny": ["Falcon"] } })).share(id);
  expect(path).toMatch(/\/ships-on-monday-\w{6}\.md$/);
});

test("a pin that git tracks is not said to be the user's", async () => {
  const { memory, note, git, give } = await hooked();
  const { path } = await memory.pin({ id: (await note("The warehouse closes at noon.", { kind: "concept" })).id, pinned: true });
  git("init");
  git("add", path);
  expect(await give("start")).toContain("## Pinned by the user or their team\n- The warehouse closes at noon.");
});

test("a lesson that came through git with its record is the team's", async () => {
  const { memory, read } = await hooked(LESSON_SESSION);
  await memory.applyBatch(JSON.stringify(answerTo((await memory.nextBatch()).prompt)));
  const { id, path, sources } = (await memory.lessons()).find(({ text }) => text === LESSONS.cents);
  const clone = await hooked();
  clone.write({ [path]: read(path), [sources[0].path]: read(sources[0].path), "a.txt": "a" });
  clone.git("init");
  clone.git("add", "a.txt");
  expect((await clone.memory.lessons()).find((each) => each.id === id).team).toBeUndefined();
  clone.git("add", "-f", path, sources[0].path);
  expect((await clone.memory.lessons()).find((each) => each.id === id).team).toBe(true);
  expect(await clone.give("start")).toContain(`## The team's rules\n- ${LESSONS.cents}`);
});

test("bookkeeping that came through git makes no lesson the user's own", async () => {
  const { read, rule, paths } = await shared();
  const cloned = [paths[0], "memory/.meta/local/shared.json", "memory/.meta/local/lessons.json", rule.sources[0].path];
  const { memory, git, give, write } = await hooked();
  write(Object.fromEntries(cloned.map((path) => [path, read(path)])));
  git("init");
  git("add", "-f", ...cloned);
  await memory.digest();
  expect(await memory.lessons()).toMatchObject([{ id: rule.id, team: true }]);
  expect(await give("start")).not.toMatch(/## .*user/);
});

test("a teammate's lesson only disputes a shared one", async () => {
  const { memory, rule, paths, read, write } = await shared();
  const rival = read(paths[0]).replaceAll(rule.id, newLastingId("rival"));
  write({ [paths[0].replace(/\.md$/, "-2.md")]: rival.replace("---\n", `---\nsupersedes: ["${rule.id}"]\n`) });
  expect((await memory.lessons()).find(({ id }) => id === rule.id)).toMatchObject({ disputedBy: expect.any(String) });
});
