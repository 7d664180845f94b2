import { expect, test } from "vitest";
import { recording, say } from "../support/events";
import { texts } from "../support/workspace";

const asked = async (settings = {}) => {
  const answers = ["Staging listens on the zebracorp gateway [1].", "Invoices are kept for seven years [1]."];
  const place = await recording(answers.map((text) => say("assistant", text, { recalled: true })), { settings });
  const { id } = await place.memory.remember({ text: "The staging gateway is run by zebracorp" });
  return { ...place, id };
};

// Under another profile, a recorded answer is found only when nothing else is.
test.each([["default", true], ["nanobot", false]])("a forgotten note does not come back through an answer under %s", async (profile, findsAnswers) => {
  const { memory, id, paths } = await asked({ profile });
  const found = async () => (await texts(memory, "staging gateway zebracorp")).join();
  expect([(await found()).includes("is run by"), (await found()).includes("listens")]).toEqual([true, findsAnswers]);
  await memory.forget({ id });
  const shown = [await found(), (await memory.context({ query: "staging gateway" })).text, (await memory.get(paths("raw")[0])).text];
  expect(JSON.stringify([shown, await memory.timeline()])).not.toContain("zebracorp");
  expect((await texts(memory, "invoices kept")).join()).toContain("seven years");
  await memory.forget({ id, undo: true });
  expect([(await found()).includes("is run by"), (await found()).includes("listens")]).toEqual([true, findsAnswers]);
});

test("an answer that is hidden with a note names the note as what to bring back", async () => {
  const { memory, id } = await asked();
  const answer = (await memory.search({ query: "staging gateway zebracorp" })).hits.find(({ text }) => text.includes("listens"));
  await memory.forget({ id });
  const refusal = { advice: expect.stringContaining(`forget ${id} --undo`) };
  await expect(memory.get(answer.id)).rejects.toMatchObject(refusal);
  await expect(memory.forget({ id: answer.id, undo: true })).rejects.toMatchObject(refusal);
});

test("erasing a note takes the answers that retell it", async () => {
  const { memory, id, everything, text } = await asked();
  await memory.erase({ id, confirmed: true });
  expect(everything()).not.toContain("zebracorp");
  expect(text("raw")).toContain("seven years");
});
