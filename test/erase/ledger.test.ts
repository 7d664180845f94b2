import { expect, test } from "vitest";
import { textPartOf } from "../../src/engine/store/entry-id";
import { repository } from "../support/workspace";

const RULE = "Deploys to the zebracorp cluster go out on Fridays after the review.";
const TYPO = RULE.replace("review", "reveiw");
const note = (text) => `# Team\n\n## Deploys\n\n${text}\n\n## Lunch\n\nAt noon.\n\n## Reviews\n\nTwo are needed.\n`;
const MARKS = {
  forgotten: (memory, id) => memory.forget({ id }),
  pinned: (memory, id) => memory.pin({ id, pinned: true }),
  unpinned: (memory, id) => memory.pin({ id, pinned: true }).then(() => memory.pin({ id, pinned: false })),
  superseded: (memory, id) => memory.remember({ text: "Nobody ships by the calendar.", supersedes: id }),
};

/** Marks the rule in memory/a.md, and then puts this file in its place. */
async function marked(mark, path, after, before = note(RULE)) {
  const place = repository({ "memory/a.md": before });
  const memory = await place.open();
  const entries = await memory.entries("memory/a.md");
  await MARKS[mark](memory, entries.find(({ text }) => text === RULE).id);
  place.remove("memory/a.md");
  place.write({ [path]: after });
  const holding = (text) => place.list().filter((each) => each.endsWith("ledger.jsonl") && place.read(each).includes(text));
  const find = async (word) => (await memory.entries(path)).find(({ text }) => text.includes(word));
  return { memory, entries, holding, find };
}

test.each([
  ["pinned", "memory/a.md", TYPO],
  ["pinned", "memory/b.md", RULE],
  ["unpinned", "memory/b.md", RULE.replace("Fridays", "Mondays")],
  ["superseded", "memory/a.md", RULE.replace("Fridays", "Mondays")],
  ["forgotten", "memory/b.md", "Deploys to the zebracorp cluster now go out whenever we like, with no ceremony."],
])("erasing an entry that was %s, and is now in %s as %j, takes its old text too", async (mark, path, now) => {
  const { memory, holding, find } = await marked(mark, path, note(now));
  await memory.erase({ id: (await find("zebracorp")).id, confirmed: true });
  expect(holding("zebracorp")).toEqual([]);
});

test.each([["pinned", true], ["unpinned", undefined], ["forgotten", undefined]])("text that was edited out of an entry that was %s can be erased", async (mark, pinned) => {
  const { memory, holding, find } = await marked(mark, "memory/a.md", note(RULE.replace("zebracorp", "main")));
  expect((await memory.erase({ matching: "zebracorp" })).items).toHaveLength(1);
  await memory.erase({ matching: "zebracorp", confirmed: true });
  expect([holding("zebracorp"), (await find("Fridays")).pinned]).toEqual([[], pinned]);
});

test.each([["renamed", note(RULE)], ["missing from this branch", note("Ask first.")]])("erasing other text leaves an entry forgotten that is %s", async (_, now) => {
  const { memory, entries, find } = await marked("forgotten", "memory/b.md", now);
  await memory.erase({ id: (await find("noon")).id, confirmed: true });
  expect((await memory.status()).forgottenIds).toContain(entries.find(({ text }) => text === RULE).id);
});

test.each([["memory/a.md", "4711"], ["memory/b.md", "4712"]])("a pin in %s keeps no hash of an erased neighbour", async (path, code) => {
  const withNeighbour = (value) => `${note(RULE)}\n## Other\n\n${RULE.replace("Fridays", value)}\n`;
  const { memory, entries, holding, find } = await marked("pinned", path, withNeighbour(code), withNeighbour("4711"));
  const hash = `"${textPartOf(entries.at(-1).id)}`;
  expect(holding(hash)).not.toEqual([]);
  await memory.erase({ id: (await find(code)).id, confirmed: true });
  expect([holding(hash), (await find("Fridays")).pinned]).toEqual([[], true]);
});
