import { expect, test } from "vitest";
import { signsOfReasoning } from "../../src/engine/commits/explains";
import { splitMessage } from "../../src/engine/commits/message";
import { hooked } from "../delivery/support";
import { LATER, pass, say } from "../support/events";
import { commitAll, POSTAGE } from "./support";

const PROMPT = "Island parcels get a flat postage again, and the ferry surcharge is missing on the label. Fix the postage.";
const FILE = { files: ["src/postage.ts"] };

async function committed(commits) {
  const place = await hooked();
  place.git("init", "-b", "main");
  const ids = commitAll(place, commits);
  await place.memory.digest();
  return { ...place, ids };
}

test.each([
  [0, "Add a flat postage"],
  [0, "Do not round the postage"],
  [0, "Rework postage\n\n- Add a table\n- Do not round, so that it only adds\n\nCo-authored-by: Dev <dev@example.com>"],
  [0, "Fix the label\n\n    Error: cannot print, so it must not\n"],
  [1, "Weigh parcels\n\nUse the scale instead of the form."],
  [2, "Pin the courier's client because 2.0 drops labels"],
  [3, POSTAGE.message],
])("%i signs of reasoning in %j", (signs, message) => expect(signsOfReasoning(splitMessage(message))).toBe(signs));

test("a commit that explains comes at its subject and at its file, once, from what was prepared, with a receipt", async () => {
  const { give, memory, calls, ids } = await committed([POSTAGE, { message: "Simplify the postage", ...FILE }]);
  const told = await give("prompt", { text: PROMPT });
  expect(told).toMatch(new RegExp(`commit ${ids[0]} explained on 2026-01-0\\d\n- Charge the ferry[^]*Letters must stay exempt`));
  expect(await give("file", FILE)).toBe("");
  expect(await give("file", { ...FILE, session: "other" })).toMatch(/On src\/postage\.ts, commit [^]*Letters must stay exempt/);
  expect(await give("file", { files: ["src/app.ts"], session: "third" })).toBe("");
  expect(await give("prompt", { text: "Why does the invoice heading look blurry?", session: "third" })).toBe("");
  expect(calls).toEqual([]);
  expect((await memory.given())[0].items).toMatchObject([{ id: ids[0], path: `git:${ids[0]}`, text: expect.stringContaining("Commit: Charge") }]);
});

test("never one that was reverted or forgotten, nor to the session that wrote it", async () => {
  const { give, memory, ids, git } = await committed(["Start", POSTAGE]);
  const both = async (session) => (await give("file", { ...FILE, session })) + (await give("prompt", { text: PROMPT, session }));
  await memory.observe([pass(`git commit -m "${POSTAGE.message}"`, { agent: "claude-code", session: "author", time: LATER })]);
  expect(await both("author")).toBe("");
  await memory.forget({ id: ids[1] });
  expect(await both("a")).toBe("");
  await memory.forget({ id: ids[1], undo: true });
  expect(await both("b")).toContain("exempt");
  await memory.remember({ text: "Bicycles bring the mail.", supersedes: ids[1], by: { agent: "codex" } });
  expect(await both("challenged")).toContain("exempt");
  const { id } = await memory.remember({ text: "Pigeons bring the mail.", supersedes: ids[1] });
  expect(await both("corrected")).not.toContain("exempt");
  await memory.forget({ id });
  expect(await both("restored")).toContain("exempt");
  git("revert", "--no-edit", "HEAD");
  expect(await both("c")).toBe("");
});

test("an agent's challenge to a commit waits for the person, also when a hook prepares it", async () => {
  const place = await committed([POSTAGE]);
  await place.memory.remember({ text: "Bicycles bring the mail.", supersedes: place.ids[0], by: { agent: "codex" } });
  place.remove(".storage/memory/playbook.json");
  const oneOff = await place.open({ now: LATER });
  expect(await oneOff.prepareNotes({ digest: false })).toEqual([]);
});

test("a challenged commit is marked at its file and at its subject, for as long as the challenge stands", async () => {
  const { give, memory, ids } = await committed([POSTAGE]);
  const both = async (session) => [await give("file", { ...FILE, session }), await give("prompt", { text: PROMPT, session: `${session}2` })];
  const { id } = await memory.remember({ text: "Bicycles bring the mail.", supersedes: ids[0], by: { agent: "codex" } });
  for (const told of await both("a")) expect(told).toContain("\n- [disputed] Charge the ferry");
  await memory.forget({ id });
  for (const told of await both("b")) expect(told).toContain("\n- Charge the ferry");
});

test("a corrected commit stays out after a rebase", async () => {
  const { give, memory, ids, git } = await committed(["Start", POSTAGE]);
  await memory.remember({ text: "Pigeons bring the mail.", supersedes: ids[1] });
  git("-c", "user.name=Other", "-c", "user.email=other@example.com", "commit", "--amend", "--no-edit");
  await memory.digest();
  const told = await give("file", FILE);
  expect(told).toContain("Pigeons");
  expect(told).not.toContain("exempt");
});

test("a file gets only its newest explanation, within the limit, and none that is broad or buried", async () => {
  const long = { message: `Round the postage up\n\nIt must, because ${"the carrier rounds every gram up too, ".repeat(60)}`, ...FILE };
  const broad = { ...POSTAGE, message: `Also: ${POSTAGE.message}`, files: [..."abcdef"].map((name) => `${name}.ts`) };
  const { give } = await committed([POSTAGE, long, broad, ...Array.from({ length: 11 }, () => ({ message: "wip", files: ["test/postage.test.ts"] }))]);
  const told = await give("file", FILE);
  expect(told).toContain("Round the postage up");
  expect(told.length).toBeLessThanOrEqual(1200);
  for (const file of ["src/postage.ts", "a.ts", "test/postage.test.ts"]) expect(await give("file", { files: [file] })).toBe("");
});

test("the learner is shown the commits of a session that say why", async () => {
  const commit = (message) => pass(`git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)" && git status`, { output: `[main 1a2b3c4] ${message.split("\n")[0]}` });
  const { memory } = await hooked([say("user", "Fix the postage and commit it."), commit(POSTAGE.message), commit("Tidy the labels")]);
  const { prompt } = await memory.nextBatch();
  expect(prompt).toMatch(/\[2\] agent: "Committed: Charge the ferry.*surcharge on the label\."/);
  expect(prompt).not.toContain("Tidy the labels");
});

test("an erased text is hidden wherever a commit shows, and a forgotten commit stays so", async () => {
  const { give, memory, ids, read } = await committed(["Start", POSTAGE]);
  const erase = (matching) => memory.erase({ matching, confirmed: true });
  await memory.search({ query: "ferry" });
  await erase("island parcels");
  for (const shown of [await give("file", FILE), (await memory.search({ query: "ferry" })).hits[0].text, (await memory.get(ids[1])).text])
    expect(shown).toContain("bills [not recorded] by weight");
  expect((await erase("island parcels")).left).toEqual([`git:${ids[1]}`]);

  await memory.forget({ id: ids[1] });
  expect(read("memory/.meta/local/ledger.jsonl")).not.toContain("carrier");
  await erase("flat postage");
  expect((await memory.search({ query: "ferry" })).hits).toEqual([]);
  expect(await give("file", { ...FILE, session: "other" })).toBe("");
  expect((await memory.why({ file: FILE.files[0] })).items[0].text).toBe("A commit whose message was forgotten");
});
