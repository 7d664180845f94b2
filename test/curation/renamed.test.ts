import { expect, test } from "vitest";
import { workspace } from "../support/workspace";

const RULE = "Deploys to the staging cluster go out on Fridays after the review.";
const [REWORDED, CHANGED] = [RULE.replace("the review", "the weekly review"), RULE.replace("Fridays", "Mondays")];
const FORMS = {
  "among others": (text) => `# Team\n\n## Deploys\n\n${text}\n\n## Lunch\n\nAt noon.\n\n## Reviews\n\nTwo are needed.\n`,
  "under a title": (text) => `# Deploys\n\n${text}\n`,
  alone: (text) => `${text}\n`,
};

/** The entries of memory/b.md that have the mark, once memory/a.md is gone and these files are written. */
async function markedAfter(mark, before, after) {
  const place = workspace(before);
  const memory = await place.open();
  const { id } = (await memory.entries("memory/a.md")).find(({ text }) => text === RULE);
  await (mark === "pinned" ? memory.pin({ id, pinned: true }) : memory.remember({ text: "Nobody ships by the calendar.", supersedes: id }));
  place.remove("memory/a.md");
  place.write(after);
  return (await memory.entries("memory/b.md")).filter((entry) => entry[mark]).map(({ text }) => text);
}

test.each([
  ["pinned", "among others", CHANGED, true],
  ["pinned", "under a title", CHANGED, true],
  ["pinned", "alone", REWORDED, true],
  ["pinned", "alone", CHANGED, false],
  ["supersededBy", "among others", REWORDED, true],
  ["supersededBy", "alone", REWORDED, true],
  ["supersededBy", "among others", CHANGED, false],
])("%s, on an entry %s that becomes %j as its file is renamed, follows: %s", async (mark, form, now, follows) => {
  expect(await markedAfter(mark, { "memory/a.md": FORMS[form](RULE) }, { "memory/b.md": FORMS[form](now) })).toEqual(follows ? [now] : []);
});

test("a pin moves to no entry that was there before, or is in an unrelated file, or has a rival", async () => {
  const [form, other] = [FORMS["among others"], RULE.replace("staging", "production")];
  const twins = `${form(RULE)}\n## Production\n\n${other}\n`;
  expect(await markedAfter("pinned", { "memory/a.md": form(RULE), "memory/b.md": form(other) }, {})).toEqual([]);
  expect(await markedAfter("pinned", { "memory/a.md": twins }, { "memory/b.md": twins.replace(RULE, "Ask first.") })).toEqual([]);
  expect(await markedAfter("pinned", { "memory/a.md": form(RULE) }, { "memory/b.md": FORMS["under a title"](other) })).toEqual([]);
  expect(await markedAfter("pinned", { "memory/a.md": form(RULE) }, { "memory/b.md": form(other), "memory/c.md": form(CHANGED) })).toEqual([]);
});
