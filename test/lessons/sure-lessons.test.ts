import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { newLastingId } from "../../src/engine/store/entry-id";
import { retractionsIn, takenBack } from "../../src/engine/language/claims/retractions";
import { rulesIn } from "../../src/engine/language/claims/rules";
import { edit, fail, pass, recording, say, START, timed } from "../support/events";
import { workspace } from "../support/workspace";
import { hooked } from "../delivery/support";

const HOUR = 3_600_000;
const live = async (memory, state?) => (await memory.lessons({ state })).map(({ text }) => text);

/** A session for each list of events, an hour apart. */
async function history(sessions, options?) {
  const place = await recording([], options);
  const events = sessions.flatMap((own, at) => timed(own, START + at * HOUR).map((event) => ({ agent: "codex", session: `s${at}`, ...event })));
  await place.memory.observe(events);
  await place.memory.digest();
  return place;
}
const told = (texts, options?) => history(texts.map((text) => [say("user", text)]), options);

describe("the forms of a rule", () => {
  test.each([
    ["From now on, write dates in UTC."],
    ["Never commit directly to main."],
    ["Always run the linter before you push."],
    ["Whenever you add a flag, document it in the manual."],
    ["We use pnpm in this repo."],
    ["Don't use moment, use date-fns."],
    ["No, use tabs, not spaces.", "use tabs, not spaces."],
    ["Remember that the load tests are slow, so skip them.", "the load tests are slow, so skip them."],
    ["Fix the header.\n\nRules:\n- Amounts are whole cents", "Amounts are whole cents"],
    // A rule's id is made from its text, so these cuts must stay.
    ["+1. Always use pnpm for installs.", "Always use pnpm for installs."],
    ["👍! Always use pnpm for installs.", "Always use pnpm for installs."],
    ["以后提交之前一律先运行测试，\n“集成测试”除外。", "以后提交之前一律先运行测试， “集成测试”除外。"],
    ["Always run the linter before you push,\n--no-verify is banned.", "Always run the linter before you push, --no-verify is banned."],
    ["Always send each database migration to my colleague José\nThanks a lot", "Always send each database migration to my colleague José"],
    ["We decided to keep sessions in Redis.", undefined, "decisions"],
    ["以后都用中文写提交信息。"],
    ["以後提交前先跑測試。"],
    ["記住：金額用整數。", "金額用整數。"],
    ["不要用 npm，改用 pnpm。"],
    ["我們決定使用 pnpm。", undefined, "decisions"],
  ])("%j", (said, text = said, kind = "conventions") => {
    expect(rulesIn(said)).toEqual([{ text, kind }]);
  });

  test.each([
    "Never mind, thanks!",
    "Always fails on the second run.",
    "Never do that again.",
    "From now on, do it this way.",
    "Always run it first.",
    "Should we always squash commits?",
    "We use the mock server for now.",
    "If the flag is set, we use local time.",
    "We never wrote it.",
    "Don't push yet.",
    "Let's go with the second option.",
    "Always good, fewer surprises at checkout.",
    'The banner says "never share your password".',
    "> Never commit directly to main.",
    "```\nNever commit directly to main.",
    "<host_notes>\nAlways rebase the branch.",
    "Here is the review comment: always squash the commits.",
    "Implement the plan:\n\n# Plan\n\nNever cache the token.",
    "以后不要这样做。",
    "以后都用 pnpm 吗",
    "部署以后页面变慢了。",
  ])("nothing in %j", (said) => {
    expect(rulesIn(said)).toEqual([]);
  });
});

describe("rules", () => {
  test("are the person's alone, and one said twice is one lesson", async () => {
    const { memory } = await history([
      [say("user", "Always sign the tags."), say("assistant", "Never squash commits."), say("system", "Always rerun the deploy.")],
      [say("user", "From now on, always sign tags")],
    ]);
    expect(await memory.lessons()).toMatchObject([{ text: "Always sign the tags.", origin: "person", sources: [{}, {}] }]);
  });

  test.each([
    ["Always squash the commits.", "Never squash the commits."],
    ["We use npm.", "Don't use npm, use pnpm."],
    ["We use npm.", "We use pnpm."],
    ["以后都用 npm。", "不要用 npm，改用 pnpm。"],
  ])("%j is retired by %j, and can come back", async (first, second) => {
    const { memory, text } = await told([first, second]);
    expect([await live(memory), await live(memory, "retired"), text("insights/contradictions")]).toEqual([[second], [first], ""]);
    expect(await live((await told([first, second, first])).memory)).toEqual([first]);
  });

  test("that differ, or make an exception, stand side by side", async () => {
    const rules = ["Never push to main.", "Always push to a feature branch.", "Always sign the tags.", "Always sign the commits."];
    expect((await live((await told(rules)).memory)).sort()).toEqual(rules.toSorted());
  });

  test("that the project's instructions hold are not learnt, unlike their opposite", async () => {
    const files = { "AGENTS.md": "# Rules\n\n- Sign the release tags.\n- Squash the commits.\n" };
    expect(await live((await told(["Always sign the release tags.", "Never squash the commits."], { files })).memory)).toEqual(["Never squash the commits."]);
  });

  test.each([["memory/MEMORY.md", 0], ["memory/old/MEMORY.md", 1]])("that %s holds are learnt %i times", async (path, times) => {
    const files = { [path]: "- Sign the release tags.\n" };
    expect(await live((await told(["Always sign the release tags."], { files })).memory)).toHaveLength(times);
  });

  test("know the files and commands that they name", async () => {
    const { memory } = await told(["Always run `make schema` after changing db/schema.sql and/or `models/`."]);
    expect(await memory.lessons()).toMatchObject([{ files: ["db/schema.sql", "models/"], commands: ["make schema"] }]);
  });

  test.each(["left", "pinned", "shared"])("come once in a context, and dispute nothing, when %s", async (what) => {
    const { memory, text } = await told(["Don't use moment for dates, we use luxon for dates."]);
    const [{ id }] = await memory.lessons();
    if (what === "pinned") await memory.pin({ id, pinned: true });
    if (what === "shared") await memory.share(id);
    await memory.digest();
    expect([text("insights/key_findings"), text("insights/contradictions")]).toEqual([expect.stringContaining("luxon"), ""]);
    for (const query of ["", "luxon"]) {
      const { sources } = await memory.context({ query });
      expect(sources.filter(({ layer }) => layer !== "raw")).toHaveLength(1);
    }
  });
});

describe("taking a rule back", () => {
  const [EXPORTS, LINTER, MAIN] = ["Never use default exports.", "Always run the linter before committing.", "Never push directly to main."];
  const RULES = [EXPORTS, LINTER, MAIN, "We use npm.", "Don't use moment, use date-fns.", "Always run the tests before a release.", "以後提交前先跑測試。", "永远不要用默认导出。"];
  const takenBy = (said) => retractionsIn(said).flatMap((each) => takenBack(each, RULES.map((text) => ({ text }))).map(({ text }) => text));

  test.each([
    ["Forget what I said about default exports, they are fine now.", EXPORTS],
    ["Default exports are OK now.", EXPORTS],
    ["Actually, you can use default exports now. Add the page.", EXPORTS],
    ["The rule about default exports no longer applies.", EXPORTS],
    ["Don't run the linter before committing any more.", LINTER],
    ["You don't need to run the linter anymore, CI does it.", LINTER],
    ["Please stop running the linter before commits.", LINTER],
    ["We no longer run the linter before committing.", LINTER],
    ["Scrap the linter rule.", LINTER],
    ["Going forward, feel free to push to main.", MAIN],
    ["We switched to pnpm.", RULES[3]],
    ["We don't use npm any more.", RULES[3]],
    ["I changed my mind, moment is fine now.", RULES[4]],
    ["提交前不用再先跑測試了。", RULES[6]],
    ["现在可以用默认导出了。", RULES[7]],
  ])("%j takes back %j", (said, rule) => {
    expect(takenBy(said)).toEqual([rule]);
  });

  test.each([
    "Don't forget what I said about default exports.",
    "You ignore what I said about default exports.",
    "Stop using default exports.",
    "Don't use default exports any more.",
    "Default exports are not allowed now.",
    "Are default exports fine now?",
    "Default exports are fine now in the stories.",
    "For the stories, default exports are fine now.",
    "Remove the default exports now.",
    "The linter doesn't run before committing any more.",
    "You don't run the linter before committing any more!",
    "The linter is fine now.",
    "Don't run the linter before committing.",
    "Stop running the linter for now.",
    "Don't run the linter after committing any more.",
    "Don't skip the linter any more.",
    "Don't commit any more.",
    "Stop the linter.",
    "Ignore the linter rule about unused imports.",
    "Forget what I said about running.",
    "Push directly to main now.",
    "You can push now.",
    "You can push to main now, just this once.",
    "I can push to main now.",
    "You can't push to main now.",
    "We should have switched to pnpm.",
    "Don't use moment any more.",
    "> Default exports are fine now.",
    'Change the banner to "Hello, default exports are fine now, enjoy".',
  ])("%j takes back nothing", (said) => {
    expect(takenBy(said)).toEqual([]);
  });

  test("retires it, until it is kept or said again", async () => {
    const taken = ["Forget what I said about default exports.", "Don't run the linter before committing any more."];
    const { memory } = await told([taken[0], EXPORTS, LINTER, MAIN, ...taken, LINTER]);
    expect([(await live(memory)).sort(), (await live(memory, "retired")).sort()]).toEqual([[LINTER, MAIN], [LINTER, EXPORTS]]);
    await memory.keepLesson((await memory.lessons({ state: "retired" })).find(({ text }) => text === EXPORTS).id);
    await memory.digest();
    expect(await live(memory)).toContain(EXPORTS);
  });
});

test("keeping a retired note that has no front matter says what it lacks", async () => {
  const memory = await workspace({ "memory/knowledge_base/inbox/retired/tabs.md": "Always indent with tabs.\n" }).open();
  const [{ id }] = await memory.entries("memory/knowledge_base/inbox/retired/tabs.md");
  await expect(memory.keepLesson(id)).rejects.toThrow(/tabs.md .*front matter/);
});

test("a lesson whose importance alone was edited is the person's, and is only disputed", async () => {
  const { memory, file } = await told(["Always use default exports."]);
  const [{ id, path }] = await memory.lessons();
  writeFileSync(file(path), readFileSync(file(path), "utf8").replace(/^importance: \d$/m, "importance: 10"));
  await memory.observe(timed([say("user", "Never use default exports.")], START + HOUR).map((event) => ({ agent: "codex", session: "later", ...event })));
  await memory.digest();
  expect(await memory.lessons()).toMatchObject([{ id, disputedBy: expect.any(String) }, { text: "Never use default exports." }]);
});

describe("commands that work here", () => {
  const retry = (failed, passed, ...between) => [fail(failed, "Error: no such module shop"), ...between, pass(passed)];

  test("another form passes, in two sessions", async () => {
    const once = retry("pytest -q 2>&1 | tail -5", "uv run pytest -q");
    expect(await live((await history([once])).memory)).toEqual([]);
    const { memory, text } = await history([once, once]);
    const lesson = "Run `uv run pytest -q`, not `pytest -q`, which fails here with `Error: no such module shop`.";
    expect(await memory.lessons()).toMatchObject([{ text: lesson, kind: "howto", origin: "proven", commands: ["pytest -q"] }]);
    expect(text("insights/action_items")).toBe("");
  });

  test.each([
    ["fewer tests", retry("pytest", "pytest tests/cart.py"), []],
    ["an edit between", retry("pytest", "uv run pytest", edit("a.py", "1", "2")), []],
    ["a look at the help", retry("pytest", "pytest --help"), []],
    ["a plain form that has passed since", retry("pytest", "uv run pytest"), [pass("pytest")]],
  ])("not %s", async (_, events, later) => {
    expect(await live((await history([events, events, later])).memory)).toEqual([]);
  });

  test("one remedy in three sessions is a lesson, in place of a note for each fix", async () => {
    const events = [fail("npm test", "Error: Cannot find module 'left-pad'"), pass("npm install"), pass("npm test")];
    const { memory, paths } = await history([events, events, events]);
    expect(await live(memory)).toEqual(["When `npm test` fails with `Error: Cannot find module 'left-pad'`, run `npm install`."]);
    expect(paths("knowledge_base/inbox")).toHaveLength(1);
    const { text } = await memory.preview({ moment: "failure", text: "Error: Cannot find module 'left-pad'" });
    expect(text.match(/npm install/g)).toHaveLength(1);
  });

  const MISSING = "Error: Cannot find module 'left-pad'";
  const thrice = (step) => Array(3).fill([fail("npm test", MISSING), pass(step), pass("npm test")]);

  test.each([
    ["npm ci | head -50 | tail -5", "npm ci | head -50"],
    ["npm ci 2>&1 | tail -5", "npm ci"],
  ])("the remedy %j keeps the id that is stored for it", async (step, bare) => {
    expect(await (await history(thrice(step))).memory.lessons()).toMatchObject([{ id: newLastingId(`remedy ${bare}`) }]);
  });

  test.each([["Run `npm install-test`.", 1], ["First run npm install.", 0]])("the instruction %j leaves %i remedies", async (line, left) => {
    expect(await live((await history(thrice("npm install"), { files: { "AGENTS.md": line } })).memory)).toHaveLength(left);
  });

  test("a remedy that was told for one error does not silence the fix of another", async () => {
    const other = "Error: Cannot find module 'typescript/bin/tsc'";
    const sessions = [...thrice("npm install"), [fail("npm run build", other), pass("npm install"), pass("npm run build")]];
    const { memory, give } = await hooked(sessions.flatMap((own, at) => timed(own, START + at * HOUR).map((event) => ({ agent: "codex", session: `s${at}`, ...event }))));
    await memory.digest();
    expect([await give("failure", { text: MISSING }), await give("failure", { text: other })]).toEqual([expect.stringContaining("run `npm install`"), expect.stringMatching(/This error was fixed[^]*npm install/)]);
  });

  test("a remedy is told once, and as a fix where its lesson has no room", async () => {
    const { memory, give } = await hooked(thrice("npm install").flatMap((own, at) => timed(own, START + at * HOUR).map((event) => ({ agent: "codex", session: `s${at}`, ...event }))));
    await memory.digest();
    expect([await give("failure", { text: MISSING }), await give("failure", { text: MISSING })]).toEqual([expect.stringContaining("run `npm install`"), ""]);
    for (const name of ["a", "b", "c"]) await memory.remember({ text: `On \`${MISSING}\`, ask team ${name}. ${"They know more. ".repeat(23)}`, kind: "conventions" });
    expect(await give("failure", { text: MISSING, session: "crowded" })).toMatch(/This error was fixed[^]*npm install/);
  });

  test("a note that only names the cure does not take the proven fix's place", async () => {
    const error = "Error: Cannot find module 'left-pad'";
    const { memory } = await history([[fail("npm test", error), pass("npm install"), pass("npm test")]]);
    await memory.remember({ text: `On \`${error}\`, \`npm install\` does not help here.` });
    expect((await memory.preview({ moment: "failure", text: error })).text).toMatch(/This error was fixed[^]*does not help here/);
  });
});

test.each(["I run the tests, but always get a timeout.", "I click Save, but never get a response.", "I prefer the second approach."])("%j is a remark and no rule", (text) => {
  expect(rulesIn(text)).toEqual([]);
});

test("small talk is no rule, and a rule may end with its form", () => {
  expect(rulesIn("Always a pleasure. Always happy to help, lol.")).toEqual([]);
  expect(rulesIn("Actually, use spaces for indentation from now on, not tabs.")).toHaveLength(1);
});

test.each(["GEMINI.md", ".github/copilot-instructions.md"])("what %s says is not learnt again", async (path) => {
  const { memory } = await told(["Never commit directly to main.", "From now on, write dates in UTC."], { files: { [path]: "- Never commit directly to main.\n" } });
  expect(await live(memory)).toEqual(["From now on, write dates in UTC."]);
});

test("a remedy keeps the command that its id was made from", async () => {
  const events = [fail("npm test", "Error: Cannot find module 'left-pad'"), pass("npm ci 2>&1 | grep -v warn"), pass("npm test")];
  const { memory, text } = await history([events, events, events]);
  expect(await memory.lessons()).toMatchObject([{ id: newLastingId("remedy npm ci 2>&1 | grep -v warn"), text: expect.stringContaining("run `npm ci 2>&1 | grep -v warn`.") }]);
  expect(text("knowledge_base")).toMatch(/^importance: \d$/m);
});
