import { afterEach, describe, expect, test, vi } from "vitest";
import { parseTime } from "../../src/engine/text/parse-time";
import { saidInTest } from "../../src/engine/status/withdrawn";
import { withEnglishTimes } from "../../src/engine/text/chinese-times";
import { findPeriod, readPeriod } from "../../src/engine/text/periods";
import { passagesIn } from "../../src/vscode/chat/passages";
import { texts, workspace } from "../support/workspace";
import { toolsOn } from "../tools/in-process";

afterEach(() => vi.unstubAllEnvs());

/** `06-11` or `2025-06-11 18:00`, in local time. */
const at = (text) => new Date(text.replace(/^(?=\d\d-)/, "2026-").replace(/^[\d-]+$/, "$& 00:00").replace(" ", "T"));
/** A Thursday. */
const NOW = "06-11 10:00";

describe("the grammar", () => {
  // The words, where they start, where the next period does, and when they are said.
  test.each([
    ["today", "06-11", "06-12"], ["earlier today", "06-11", "06-12"], ["yesterday", "06-10", "06-11"], ["the day before yesterday", "06-09", "06-10"],
    ["3 days ago", "06-08", "06-09"], ["a couple of days ago", "06-08", "06-10"], ["fifteen days ago", "05-27", "05-28"], ["two weeks ago", "05-25", "06-01"], ["two days before last Friday", "06-03", "06-04"],
    ["this morning", "06-11", "06-11 12:00"], ["yesterday afternoon", "06-10 12:00", "06-10 18:00"], ["late last night", "06-10 18:00", "06-11 06:00"],
    ["tonight", "06-10 18:00", "06-11 06:00", "06-11 01:00"], ["on Friday night", "06-05 18:00", "06-06 06:00"], ["the night before last", "06-09 18:00", "06-10 06:00"],
    ["on Monday", "06-08", "06-09"], ["on Thursday", "06-04", "06-05"], ["last Friday", "06-05", "06-06"], ["last Thursday", "06-04", "06-05"], ["this Thursday", "06-11", "06-12"],
    ["on Tuesday last week", "06-02", "06-03"], ["last week on Sunday morning", "06-07", "06-07 12:00"], ["on Friday, 5 June", "06-05", "06-06"],
    ["this week", "06-08", "06-15"], ["this week", "06-08", "06-15", "06-14 10:00"], ["last week", "06-01", "06-08", "06-14 10:00"], ["the week before last", "05-25", "06-01"],
    ["over the weekend", "06-06", "06-08"], ["last weekend", "06-06", "06-08"], ["this past weekend", "06-06", "06-08"], ["this weekend", "06-13", "06-15", "06-14 10:00"],
    ["early last week", "06-01", "06-05"], ["in the first week of May", "05-01", "05-08"], ["the week before 3 March", "02-24", "03-03"],
    ["last month", "02-01", "03-01", "03-31 10:00"], ["3 months ago", "02-01", "03-01", "05-31 10:00"], ["this quarter", "04-01", "07-01"], ["last quarter", "01-01", "04-01"],
    ["in March", "03-01", "04-01"], ["in June", "06-01", "07-01"], ["last June", "2025-06-01", "2025-07-01"], ["in October", "2025-10-01", "2025-11-01"],
    ["in March last year", "2025-03-01", "2025-04-01"], ["on March 3rd, 2024", "2024-03-03", "2024-03-04"], ["on the 3rd of May", "05-03", "05-04"], ["on the 20th", "05-20", "05-21"],
    ["in Q4", "2025-10-01", "01-01"], ["in May 2023", "2023-05-01", "2023-06-01"], ["in 2024", "2024-01-01", "2025-01-01"], ["on 2026-02-11", "02-11", "02-12"],
    ["from Monday to Wednesday", "06-08", "06-11"], ["between March and May 2025", "2025-03-01", "2025-06-01"], ["yesterday and today", "06-10", "06-12"],
    ["yesterday", "2025-12-31", "01-01", "01-01 09:00"], ["this week", "2025-12-29", "01-05", "01-02 09:00"], ["last month", "2025-12-01", "01-01", "01-31 09:00"],
    ["last quarter", "2025-10-01", "01-01", "01-02 09:00"], ["on December 30", "2025-12-30", "2025-12-31", "01-02 09:00"], ["last year", "2025-01-01", "01-01"],
    ["前天", "06-09", "06-10"], ["昨天下午", "06-10 12:00", "06-10 18:00"], ["上周五", "06-05", "06-06"], ["周日", "06-07", "06-08"], ["上上周", "05-25", "06-01"], ["三天前", "06-08", "06-09"],
    ["十天前", "06-01", "06-02"], ["十五天前", "05-27", "05-28"], ["二十天前", "05-22", "05-23"], ["三十一天前", "05-11", "05-12"], ["一百零二天前", "03-01", "03-02"], ["两天前", "06-09", "06-10"],
  ].map(([words, first, next, now = NOW]) => [words, first, next, now]))("%s is from %s to %s, on %s", (words, first, next, now) => {
    expect(findPeriod(withEnglishTimes(`what did I do ${words}?`), at(now))).toMatchObject({ since: +at(first), until: +at(next) - 1 });
  });

  test.each([
    ["since last week", "06-01"], ["since Monday", "06-08"], ["since March", "03-01"], ["since 9am", "06-11 09:00"], ["since yesterday at 3:30 pm", "06-10 15:30"], ["after Monday", "06-09"],
    ["in the last 3 days", "06-08"], ["in the past week", "06-04"], ["over the last two months", "04-11"], ["in the last 24 hours", "06-10 10:00"], ["in the last hour", "06-11 09:00"], ["in the past 48h", "06-09 10:00"], ["in the last 3d", "06-08"],
    ["上周以来", "06-01"], ["最近3天", "06-08"],
  ])("%s runs from %s to now", (words, first) => {
    expect(findPeriod(withEnglishTimes(`what did I do ${words}?`), at(NOW))).toMatchObject({ since: +at(first), until: +at(NOW) });
  });

  test.each([["before last week", "06-01"], ["until Monday", "06-09"], ["prior to March", "03-01"]])("%s ends at %s", (words, next) => {
    expect(findPeriod(`what did I do ${words}?`, at(NOW))).toMatchObject({ since: 0, until: +at(next) - 1 });
  });

  test.each([
    "Black Friday traffic", "this may fail", "what today() returns", "see yesterday.ts", "billing on the last day of the month", "it expires in 3 days", "the job at 03:00",
    "on the 3rd try", "it times out in 2000 ms", "what is due tomorrow", "on February 30", "the last commit",
  ])("%s names no period", (text) => expect(findPeriod(text, at(NOW))).toBeUndefined());

  test.each([
    ["America/New_York", "03-09 00:30", "yesterday", "2026-03-08T05:00", "2026-03-09T04:00"],
    ["Europe/Berlin", "10-26 23:30", "last weekend", "2026-10-23T22:00", "2026-10-25T23:00"],
    ["America/Santiago", "09-07 00:30", "yesterday", "2026-09-06T04:00", "2026-09-07T03:00"],
    ["Pacific/Auckland", "01-01 00:30", "last year", "2024-12-31T11:00", "2025-12-31T11:00"],
  ])("in %s on %s, %s follows the local clock", (zone, now, words, first, next) => {
    vi.stubEnv("TZ", zone);
    expect(readPeriod(words, at(now))).toEqual({ since: Date.parse(`${first}Z`), until: Date.parse(`${next}Z`) - 1 });
  });

  test.each([
    ["after 2026-03-01", +at("03-02"), +at(NOW)], ["after 2026/03/01", +at("03-02"), +at(NOW)], ["before 2026-03-05", 0, +at("03-05") - 1],
    ["2026-03-01 to 2026-03-05", +at("03-01"), +at("03-06") - 1], ["the day before 2026-03-05", +at("03-04"), +at("03-05") - 1],
    ["before 2026-03-05T10:00:00Z", 0, Date.UTC(2026, 2, 5, 10) - 1],
    ...["Thu, 05 Mar 2026 10:00:00 GMT", "Thu Mar 5 11:00:00 2026 +0100", "Thu Mar 05 2026 11:00:00 GMT+0100 (CET)"].map((text) => [text, Date.UTC(2026, 2, 5, 10), Date.UTC(2026, 2, 5, 10)]),
  ])("a typed time is read whole: %s", (words, since, until) => expect(parseTime(words, at(NOW))).toEqual({ since, until }));

  test("a vague Chinese number is not read by its end", () => expect(findPeriod(withEnglishTimes("十几天前"), at(NOW))).toBeUndefined());

  test.each([["2 hours ago", "06-11 08:00"], ["9:30", "06-11 09:30"], ["Friday", "06-05"], ["march", "03-01"], ["tomorrow", "06-12"]])("a filter takes %s", (words, first) => {
    expect(readPeriod(words, at(NOW))?.since).toBe(+at(first));
  });
});

test.each([
  ["the last 7 days chart is wrong", "The last 7 days chart counts in UTC"],
  ["why do we never deploy on Friday", "We never deploy on Friday"],
  ["today view sorting", "The Today view has its own sorting"],
  ["what happened to the task list last week", "The task list lost its order"],
])("a period that is the subject does not hide the answer to %s", async (query, answer) => {
  const others = "- A wrong chart in the last release\n- We deploy by hand, and never twice\n- Sorting in the table view";
  const memory = await workspace({ "memory/2026-01-05.md": answer, "memory/2026-06-05.md": others, "memory/2026-06-11.md": others }).open();
  expect((await texts(memory, query, { now: at(NOW).toISOString() }))[0]).toBe(answer);
});

describe("a question about a period alone", () => {
  const said = (role, text) => ({ type: "message", role, text });
  const edit = (path) => ({ type: "edit_file", path, before: "a\n", after: "b\n" });
  const session = (name, start, events, agent = "claude-code") =>
    events.map((event, step) => ({ ...event, agent, session: name, time: new Date(+at(start) + step * 600_000).toISOString() }));
  const EVENTS = [
    ...session("old", "06-05 09:00", [said("user", "Upgrade the linter to its next major version"), edit("lint.json"), said("assistant", "The linter is upgraded and reports nothing.")]),
    ...session("pager", "06-10 09:00", [
      said("user", "Fix the pager that skips the last row"), edit("src/pager.ts"), said("assistant", "The pager now counts rows from zero."),
      said("user", "Document the page size in the manual"), edit("manual.md"), said("assistant", "The manual now gives the page size."),
    ]),
    ...session("export", "06-10 14:00", [
      said("user", "<system_note>Be brief.</system_note>\nMake the export handle empty dates"), edit("src/export.ts"),
      { type: "exec", command: "npm test", exitCode: 1, output: "Error: expected a date" }, said("assistant", "Empty dates are skipped in the export."),
    ], "codex"),
    ...session("late", "06-10 23:45", [said("user", "Move the cache keys into one module"), edit("src/keys.ts"), edit("src/cache.ts"), said("assistant", "All cache keys are in one module.")]),
  ];
  async function history(events = EVENTS) {
    const memory = await workspace({ "memory/2026-06-10.md": "Met the design team" }).open({ now: at(NOW).toISOString() });
    await memory.init();
    await memory.setRecording("agree");
    await memory.observe(events);
    return memory;
  }
  const told = async (memory, query, more = {}) => (await memory.search({ query, ...more })).hits.map(({ title, text }) => `${title}\n${text}`.trim());
  const YESTERDAY = [
    "Wed 09:00: Fix the pager that skips the last row\nThe pager now counts rows from zero.\n- Document the page size in the manual → The manual now gives the page size.\nChanged `pager.ts` and `manual.md`.",
    "Wed 14:00: Make the export handle empty dates\nEmpty dates are skipped in the export.\nChanged `export.ts`. `npm test` was left failing.",
    "Wed 23:45: Move the cache keys into one module\nChanged `keys.ts`. Its last turn has no reply.",
    "Met the design team",
  ];

  test("gives its sessions and their outcomes, before a digest and after", async () => {
    const memory = await history();
    expect(await told(memory, "What did I do yesterday?")).toEqual(YESTERDAY);
    await memory.digest();
    for (const query of ["what happened on Wednesday", "what was I working on yesterday", "summarize yesterday's work", "昨天做了什么"]) expect(await told(memory, query)).toEqual(YESTERDAY);
    expect(await told(memory, "what have I done today")).toEqual(["Thu 00:05: Move the cache keys into one module\nAll cache keys are in one module.\nChanged `cache.ts`."]);
    expect(await told(memory, "what did Codex do this week")).toEqual([YESTERDAY[1]]);
    expect(await told(memory, "what did we do yesterday", { agent: "codex" })).toEqual([YESTERDAY[1]]);
    expect((await memory.search({ query: "yesterday", layer: "raw" })).hits.some(({ recap }) => recap)).toBe(false);
  });

  test("names a session by its main task, as its digest does", async () => {
    const work = Array.from({ length: 10 }, (_, at) => edit(`src/part${at}.ts`));
    const memory = await history(session("both", "06-10 09:00", [
      said("user", "Fix the typo in the manual"), edit("manual.md"), said("assistant", "The typo in the manual is fixed."),
      said("user", "Split the pager into ten parts"), ...work, said("assistant", "The pager is now in ten parts."),
    ]));
    expect((await told(memory, "What did I do yesterday?"))[0]).toMatch(/^Wed 09:00: Split the pager into ten parts\nThe pager is now in ten parts.\n- Fix the typo/);
  });

  test("takes \"lately\" for the past week, unless a subject is named", async () => {
    const memory = await history();
    const week = await told(memory, "what did I do in the past week");
    for (const query of ["what have I been up to lately?", "what did we do recently", "最近做了什么"]) expect(await told(memory, query)).toEqual(week);
    for (const query of ["recently", "recent changes", "recently changed pager"]) expect((await memory.search({ query })).overview).toBeUndefined();
  });

  test("counts what is left out, and names the last working day", async () => {
    const memory = await history();
    expect(await memory.search({ query: "what did I do yesterday", limit: 1 })).toMatchObject({
      hits: [{ recap: true, session: "pager" }],
      overview: "3 sessions on Wed 2026-06-10. Only the largest is shown.",
    });
    expect(await memory.search({ query: "what did I do on Monday" })).toMatchObject({
      hits: [],
      advice: "No session is recorded on Mon 2026-06-08. The last one before that was on Fri 2026-06-05.",
    });
    expect((await memory.context({ query: "what did I do yesterday", maxTokens: 220 })).text).toMatch(/Fix the pager[^]*No room for \d smaller session/);
  });

  test("is answered in a context, in chat's passages and by the tool", async () => {
    const memory = await history();
    const context = await memory.context({ query: "what were we working on yesterday?", withQuotes: true });
    expect(context.text).not.toMatch(/Raw excerpts|linter|last session stopped/);
    expect(passagesIn({}, context, new Set()).map(({ text }) => text)).toEqual([
      ...YESTERDAY.slice(0, 3).map((text) => `2026-06-10 ${text.replace("\n", " → ")}`),
      "Met the design team",
    ]);
    expect(await toolsOn({ "": memory })("search", { query: "what did we do yesterday" })).toMatch(
      /Make the export handle empty dates → Empty dates are skipped in the export. `npm test` was left failing[^]*3 sessions on Wed 2026-06-10/,
    );
  });

  test("leaves out what was forgotten", async () => {
    const memory = await history();
    const { hits } = await memory.search({ query: "manual now gives the page size", layer: "raw" });
    await memory.forget({ id: hits[0].id });
    expect((await told(memory, "what did I do yesterday"))[0]).toMatch(/in the manual → Changed 1 file/);
  });

  const PAGER = EVENTS.filter((event) => event.session === "pager");
  const digested = async (memory) => {
    await memory.digest();
    const { hits } = await memory.search({ query: "pager", layer: "digest" });
    return memory.entries(hits.find(({ path }) => path.includes("by_session")).path);
  };

  test.each([["Wanted", "skips the last row"], ["Ended", "counts rows from zero"]])("a forgotten %s line of a digest is not retold", async (label, words) => {
    const memory = await history(PAGER.slice(0, 3));
    await memory.forget({ id: (await digested(memory)).find(({ text }) => text.includes(`${label}: `)).id });
    for (const when of ["at once", "after the next digest"]) {
      const recap = await told(memory, "what did I do yesterday");
      expect(recap[0]).toContain("pager.ts");
      expect(JSON.stringify([recap, await memory.requests(["pager"]), await memory.handover({})]), when).not.toContain(words);
      await memory.digest();
    }
  });

  test("a line that was cut short still stands for its text", () => {
    const wasSaid = saidInTest(["Ended: The \\*pager\\* now counts its rows… ([09:00](../../raw/a/b.md#L3))"]);
    expect(["The *pager* now counts its rows from zero.", "The export counts rows."].map(wasSaid)).toEqual([true, false]);
  });

  test("a forgotten request's outcome does not pass to the one before", async () => {
    const memory = await history(PAGER);
    const { hits } = await memory.search({ query: "Document the page size in the manual", layer: "raw" });
    await memory.forget({ id: hits.find(({ text }) => text.includes("Document the")).id });
    expect((await told(memory, "what did I do yesterday"))[0]).toBe("Wed 09:00: Fix the pager that skips the last row\nThe pager now counts rows from zero.\nChanged `pager.ts` and `manual.md`.");
    const digest = (await digested(memory)).map(({ text }) => text).join();
    expect(digest).toContain("Ended: The pager now counts rows from zero.");
    expect(digest).not.toContain("page size");
  });

  test.each([[[]], [[edit("package.json")]]])("a retired rule titles no session", async (steps) => {
    const memory = await history(session("rule", "06-10 09:00", [said("user", "Always use pnpm, never npm."), ...steps]));
    await memory.digest();
    await memory.observe(session("later", "06-11 09:00", [said("user", "Always use npm, never pnpm.")]));
    await memory.digest();
    expect(await memory.lessons({ state: "retired" })).toHaveLength(1);
    expect((await memory.context({ query: "what did I do yesterday" })).text).not.toContain("use pnpm");
  });

  test("a reply to thanks is no outcome, here or in the timeline", async () => {
    const memory = await history(session("login", "06-10 09:00", [
      said("user", "Fix the login redirect"), edit("login.ts"), said("assistant", "Fixed the redirect loop."), said("user", "thanks"), said("assistant", "Glad the redirect behaves now."),
    ]));
    expect((await told(memory, "what did I do yesterday"))[0]).toContain("Fixed the redirect loop.");
    expect(await memory.requests(["login"])).toMatchObject([{ outcome: "Fixed the redirect loop." }]);
  });

  test("two agents in one session are one session, and each answers its own request", async () => {
    const memory = await history([
      ...session("s1", "06-10 09:00", [said("user", "Fix the login redirect"), edit("login.ts"), said("assistant", "Fixed the redirect loop.")]),
      ...session("s1", "06-10 09:05", [said("user", "Speed up the invoice export"), edit("export.ts"), said("assistant", "The export now streams its rows.")], "codex"),
    ]);
    expect([(await memory.sessions()).total, (await memory.search({ query: "what did I do yesterday" })).overview]).toEqual([1, "1 session on Wed 2026-06-10."]);
    expect((await told(memory, "what did I do yesterday"))[0]).toContain("Fix the login redirect\nFixed the redirect loop.\n- Speed up the invoice export → The export now streams its rows.");
    expect((await memory.requests(["s1"])).map(({ outcome }) => outcome)).toEqual(["Fixed the redirect loop.", "The export now streams its rows."]);
  });

  const REPORT = said("assistant", "The redirect drops the query string.");
  test.each([
    ["an edit", [REPORT, edit("login.ts")], false],
    ["an edit that was agreed to", [REPORT, said("user", "yes"), edit("login.ts"), said("assistant", "Done.")], false],
    ["a commit in its own turn", [edit("login.ts"), REPORT, { type: "exec", command: "git commit -am login", exitCode: 0 }, said("assistant", "Done.")], true],
    ["a commit", [edit("login.ts"), REPORT, said("user", "yes"), { type: "exec", command: "git commit -am login", exitCode: 0 }, said("assistant", "Done.")], true],
  ])("a recap and the timeline agree on a report that is followed by %s", async (_, steps, isOutcome) => {
    const memory = await history(session("login", "06-10 09:00", [said("user", "Fix the login redirect"), ...steps]));
    const texts = [(await told(memory, "what did I do yesterday"))[0], (await memory.requests(["login"]))[0].outcome];
    expect(texts.map((text) => text.includes(REPORT.text))).toEqual([isOutcome, isOutcome]);
  });

  test("erasing refuses a time with no start", async () => {
    await expect((await history([])).erase({ since: "before 2026-03-05" })).rejects.toThrow("has no start");
  });
});
