import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { momentsOf } from "../../src/agents/hook/moments";
import { eventsOf, readPayload } from "../../src/agents/hook/payload";
import { hostNamed } from "../../src/agents/hosts/all";
import { openRecording } from "../../src/engine/recording";
import { edit, LATER, say, START } from "../support/events";
import { hooked } from "./support";

const PROMPT = "Parcels to the islands get the mainland postage again, and the ferry surcharge is missing on the label. Fix the postage.";
const DECIDED = "No, the ferry surcharge is four euros for each started kilo, and letters under fifty grams are exempt.";
const AMENDED = "The carrier raised the ferry surcharge: it is six euros for each started kilo, and letters lose their exemption.";

/** A session some days before, in which the person and the agent speak by turns. An object is any other event. */
function chat(session, daysAgo, ...turns) {
  let said = 0;
  return turns.map((turn, at) => ({
    ...(typeof turn === "string" ? say(said++ % 2 ? "assistant" : "user", turn) : turn),
    session,
    agent: "codex",
    time: new Date(START - daysAgo * 86_400_000 + at * 60_000).toISOString(),
  }));
}
const postage = (answer = DECIDED) =>
  chat("postage", 30, "Can you look at why parcels to the islands get the mainland postage?", "The label has no ferry surcharge. Shall I add a flat fee to the postage?", answer, "Done.");
const AMENDMENT = chat("amendment", 10, AMENDED, "Noted: six euros a kilo, letters included.");
const OTHERS = [
  ...chat("fonts", 20, "The invoice heading looks blurry in print.", "It is a bitmap font. Shall I embed a vector one?", "Yes, our licence only covers Inter at regular weight."),
  ...chat("tests", 15, "Run the tests and commit.", "They pass.", "Good, the nightly pipeline publishes the coverage badge."),
];

async function knowing(events, options) {
  const place = await hooked([...events, ...OTHERS], options);
  await place.memory.digest();
  return { ...place, ask: (text = PROMPT, more = {}) => place.give("prompt", { text, ...more }) };
}
const idOf = async (memory, words) => (await memory.search({ query: words })).hits.find(({ text, layer }) => layer === "raw" && text.includes(words)).id;

test("the person's own words on the subject come dated, with their later amendment, once, and as the preview shows them", async () => {
  const { ask, memory, calls } = await knowing([...postage(), ...AMENDMENT]);
  await memory.setRecording("pause");
  const told = await ask();
  expect(told.split("\n").slice(1, -1)).toEqual([
    expect.stringMatching(/^## On this subject, the user told an agent on 2026-01-1\d \(both sides are in memory\/raw\/codex\/.*\.md:\d+\)$/),
    `- ${DECIDED}`,
    expect.stringMatching(/^## Later, on 2026-0.*holds where the two differ/),
    `- ${AMENDED}`,
  ]);
  expect((await memory.preview({ moment: "prompt", text: PROMPT })).text).toBe(told);
  expect((await memory.given())[0].items.map(({ text }) => text)).toEqual([expect.stringContaining("four euros"), expect.stringContaining("six euros")]);
  expect(await ask()).toBe("");
  expect(await ask("What is the ferry surcharge?", { session: "another" })).toContain("six euros");
  expect(await ask(PROMPT, { session: "amendment" })).not.toContain("six euros");
  expect(calls).toEqual([]);

  const small = await ask(PROMPT, { session: "small", room: { most: 520, unit: "characters" } });
  expect([small.length <= 520, small.includes("six euros"), small.includes("four euros")]).toEqual([true, true, false]);
});

test("a message that is cut into several entries, or was said on another branch, is given", async () => {
  const long = `${DECIDED}\n\n${"The depot weighs each crate twice. ".repeat(52)}`;
  const events = postage(long).map((event, at) => ({ ...event, branch: at < 2 ? "main" : "islands" }));
  expect(await (await knowing(events)).ask()).toContain(`- ${DECIDED}\n    The depot weighs`);
});

test("the old word is not given once the person has amended it in the reader's own session, digested or not", async () => {
  const { ask, memory } = await knowing(postage());
  await memory.observe([...chat("own", 0, "Drop the surcharge.", "Done.", PROMPT), ...chat("other", 0, "Make the invoice total bold.", "Done.", PROMPT)]);
  expect(await ask(PROMPT, { session: "own" })).toBe("");
  expect(await ask(PROMPT, { session: "other" })).toContain(DECIDED);
});

test("a record that git tracks is not the person's word", async () => {
  const { ask, root, remove } = await knowing(postage());
  for (const args of [["init"], ["add", "--force", "memory/raw"]]) execFileSync("git", args, { cwd: root, stdio: "ignore" });
  remove(".storage/memory/subjects.bin");
  expect(await ask()).toBe("");
});

test("subjects from before the last digest are made again, as after a digest in another worktree", async () => {
  const { ask, memory, file } = await knowing([]);
  const saved = ["playbook.json", "subjects.bin"].map((name) => file(`.storage/memory/${name}`)).map((each) => [each, readFileSync(each)]);
  await memory.observe(postage());
  await memory.digest();
  for (const [each, bytes] of saved) writeFileSync(each, bytes);
  expect(await ask()).toContain(DECIDED);
});

test("a chore, another subject and the reader's own session get silence", async () => {
  const { ask } = await knowing(postage());
  for (const prompt of ["yes", "run the tests and commit", "The label printer jams on thick paper. Add a retry.", "Make the invoice total bold"]) expect(await ask(prompt), prompt).toBe("");
  expect(await ask(PROMPT, { session: "postage" })).toBe("");
  expect(await ask()).toContain(DECIDED);
});

test.each([
  ["an earlier request", chat("old", 9, PROMPT, "Fixed.")],
  ["an order", chat("old", 9, "Put the ferry surcharge on the label of parcels to the islands, beside the barcode, in small grey capitals.", "Done.")],
  ["a complaint that was acted on", chat("old", 9, "Island parcels lack the ferry surcharge on their label since the spring release, says the depot manager.", edit("src/post.ts", "a", "b"), "Fixed.")],
  ["a quotation", postage(`> ${DECIDED}`)],
  ["a long paste", postage(`Here is the mail from the carrier:\n\n${`${DECIDED}\n\n`.repeat(30)}`)],
  ["a machine's message", [...postage("ok"), ...chat("postage", 29, say("system", DECIDED))]],
])("%s is not given", async (_, events) => {
  expect(await (await knowing(events)).ask()).toBe("");
});

test("what was forgotten, corrected, erased or deleted is not given", async () => {
  const { ask, memory, everything, paths, read, write } = await knowing(postage());
  const id = await idOf(memory, "four euros");
  await memory.forget({ id });
  expect(await ask()).toBe("");
  await memory.forget({ id, undo: true });
  expect(await ask()).toContain("four euros");

  const record = paths("raw").find((path) => read(path).includes("four euros"));
  const text = read(record);
  write({ [record]: text.replace(DECIDED, "Never mind.") });
  expect(await ask(PROMPT, { session: "second" })).toBe("");
  write({ [record]: text });

  await memory.remember({ text: "The ferry surcharge is gone: parcels to the islands get the mainland postage.", supersedes: id });
  const told = await ask(PROMPT, { session: "third" });
  expect([told.includes("four euros"), told.includes("is gone")]).toEqual([false, true]);
  await memory.erase({ matching: "regular weight", confirmed: true });
  expect(everything()).not.toContain("regular weight");
});

test("a rule comes once, as its lesson, and its words do not return when the lesson is deleted", async () => {
  const { ask, give, memory, remove } = await knowing(postage("From now on the ferry surcharge on island parcels is four euros for each started kilo of postage."));
  const told = await ask();
  expect(told.match(/four euros/g)).toHaveLength(1);
  expect(told).toContain("## The user's rules, on this subject");
  expect(await give("start", { session: "briefed" })).toContain("four euros");
  expect(await ask(PROMPT, { session: "briefed" })).toBe("");
  remove((await memory.lessons())[0].path);
  expect(await ask(PROMPT, { session: "third" })).toBe("");
});

test("a note on the subject is given, in any script, and a damaged index is made again", async () => {
  const { ask, write, calls } = await knowing([]);
  write({
    "memory/knowledge_base/concepts/postage.md": "Postage for parcels to the islands carries a ferry surcharge, which the label shows apart.\n",
    "memory/knowledge_base/concepts/refunds.md": "海外订单的退款手续费由平台承担，汇率按下单当天计算。\n",
  });
  expect(await ask("continue")).toBe("");
  expect(calls).toEqual([]);
  expect(await ask()).toContain("## On this subject\n- Postage for parcels");
  write({ ".storage/memory/subjects.bin": "damaged" });
  expect(await ask("海外订单的退款手续费算错了")).toContain("汇率按下单当天计算");
  expect(calls).toEqual(["prepareNotes", "prepareNotes"]);
});

test("past its deadline the hook says nothing, and leaves no receipt", async () => {
  const { root, note, memory } = await knowing(postage());
  await note("Parcels leave by van.");
  const stuck = async () => ({ prepareNotes: () => new Promise(() => {}) });
  const recording = await openRecording({ workspace: root, now: LATER });
  expect(await recording.give({ moment: "prompt", session: "new", text: PROMPT }, stuck)).toBe("");
  expect(await memory.given()).toEqual([]);
});

test.each([{ "give.prompt": false }, { isolateBySession: true }])("with %o, no other session's words are given", async (settings) => {
  const { memory } = await knowing(postage(), { settings });
  expect((await memory.preview({ moment: "prompt", session: "new", text: PROMPT })).text).toBe("");
});

test.each([
  ["claude-code", {}, [PROMPT]],
  ["codex", {}, [PROMPT]],
  ["claude-code", { prompt: `<task-notification>${PROMPT}</task-notification>` }, []],
  ["claude-code", { agent_id: "a1" }, []],
  ["copilot", { agent_id: "a1", parent_agent_id: "s1" }, []],
  ["copilot", { prompt: `[Scheduled prompt] ${PROMPT}` }, []],
])("only the person's prompt is a moment: %s, %o", (host, payload, texts) => {
  const hook = readPayload(hostNamed(host), { hook_event_name: "UserPromptSubmit", session_id: "s1", cwd: "/app", prompt: PROMPT, ...payload });
  expect(momentsOf(hook, eventsOf(hook)).map(({ text }) => text)).toEqual(texts);
});

test("the words behind a rule are not given once the person has edited its lesson", async () => {
  const rule = (euros) => `Always charge a ferry surcharge of ${euros} euros for each started kilo to the islands.`;
  const { memory } = await knowing(postage(`${DECIDED} ${rule("four")}`));
  const given = async () => (await memory.preview({ moment: "prompt", agent: "claude-code", text: PROMPT })).text;
  expect(await given()).toContain("letters under fifty grams");
  await memory.editLesson({ id: (await memory.lessons())[0].id, text: rule("six") });
  expect(await given()).not.toContain("four euros");
});

test.each(["design", "insights"])("under isolation, a pinned doc in docs/%s is given as any note is", async (folder) => {
  const files = { [`docs/${folder}/postage.md`]: "Parcels to the islands pay a ferry surcharge of four euros on top of the mainland postage, and the label shows it.\n" };
  const { memory } = await knowing([], { files, settings: { isolateBySession: true } });
  await memory.pin({ id: (await memory.search({ query: "ferry surcharge" })).hits[0].id, pinned: true });
  expect((await memory.preview({ moment: "prompt", session: "new", text: PROMPT })).text).toContain("four euros");
});
