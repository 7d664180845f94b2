import fc from "fast-check";
import { expect, test } from "vitest";
import type { TimelineItem } from "../../src/api/archive";
import type { SessionSummary } from "../../src/api/curation";
import { sessionTitle } from "../../src/api/labels";
import { pageOf, reachOf } from "../../src/api/timeline-pages";
import { barsOf, openingPeriods, periodsAfterChoosing } from "../../src/webview/timeline/bars";
import { OVERVIEW_SIZE, overviewPage } from "../../src/webview/timeline/overview";
import { hoursLabel } from "../../src/webview/timeline/wording";

const day = (day: string) => ({ day, sessions: 1, commands: 2, failures: 1, fixes: 0, notes: 0 });

test("pages show every item once, however many share a time", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 25 }), { maxLength: 5 }), fc.integer({ min: 1, max: 10 }), (runs, size) => {
      const all = runs.flatMap((length, at) => Array.from({ length }, (_, line) => ({ time: new Date(at * 1000).toISOString(), line })));
      const seen: typeof all = [];
      let cursor: string | undefined;
      do {
        const { until, limit } = reachOf(cursor, size);
        const page = pageOf(all.filter(({ time }) => !until || time <= until).slice(-limit), cursor, size);
        seen.unshift(...page.items);
        cursor = page.earlier;
      } while (cursor);
      expect(seen).toEqual(all);
    }),
  );
});

test("the overview puts a session where it was last at work, among the notes, and pages through both", () => {
  const at = (day: number, minute = 0): string => new Date(2026, 2, day, 9, minute).toISOString();
  const session = (id: string, start: string, end = start) => ({ id, agents: ["codex"], start, end }) as SessionSummary;
  const busy = Array.from({ length: OVERVIEW_SIZE }, (_, minute) => session(`short ${minute}`, at(2, minute)));
  const material = { sessions: [...busy, session("long", at(1), at(4))], notes: [{ time: at(3), text: "note" } as TimelineItem] };
  const view = { show: "overview", agent: "", file: "", session: "", periods: [], cursors: [] };
  const names = (changes: object) => overviewPage({ ...view, ...changes }, material).overview.map(({ session, note }) => session?.id ?? note?.text);
  expect(names({}).slice(0, 3)).toEqual(["long", "note", `short ${OVERVIEW_SIZE - 1}`]);
  expect(names({ cursors: [overviewPage(view, material).older] })).toEqual(["short 1", "short 0"]);
  const { overview } = overviewPage({ ...view, periods: [{ first: "2026-03-01", last: "2026-03-01" }] }, { sessions: material.sessions.slice(-1), notes: [] });
  expect(overview.map(({ time, session }) => [new Date(time).getDate(), session?.id])).toEqual([[1, "long"]]);
});

test.each([
  [400, 365],
  [100, 53],
  [30, 12],
])("with room for %i bars, a year has %i, which lose no count", (room, length) => {
  const bars = barsOf(["2025-01-01", "2025-03-30", "2025-12-31"].map(day), { first: "2025-01-01", last: "2025-12-31" }, room);
  expect([bars.length, bars.reduce((sum, { commands }) => sum + commands, 0)]).toEqual([length, 6]);
});

test("the chart opens on at least two weeks, and leaves older years for later", () => {
  const recent = { first: "2026-03-01", last: "2026-03-14" };
  expect(openingPeriods([day("2026-03-14")])).toEqual({ recent });
  expect(openingPeriods([day("2017-06-30"), day("2026-03-14")])).toEqual({ recent, earlier: { first: "2017-06-30", last: "2026-02-28" } });
});

test("a day replaces another day, and is let go when chosen again", () => {
  const week = { first: "2026-03-02", last: "2026-03-08" };
  const [monday, sunday] = [week.first, week.last].map((day) => ({ first: day, last: day }));
  expect(periodsAfterChoosing([week, monday], sunday)).toEqual([week, sunday]);
  expect(periodsAfterChoosing([week, monday], monday)).toEqual([week]);
});

test("names a session by its topic or its start, and gives one minute once", () => {
  const [start, end] = ["2026-03-05T09:05:00", "2026-03-05T09:05:40"];
  expect(sessionTitle({ topic: "Fix the pool", start })).toBe("Fix the pool");
  expect(sessionTitle({ topic: "", agents: ["codex"], start })).toMatch(/^Session of codex, 2026.* 09.05$/);
  expect(hoursLabel({ start, end, open: false })).toMatch(/^09.05$/);
  expect(hoursLabel({ start, end: "2026-03-06T08:00:00", open: false })).toMatch(/5.* 09.05–.*6.* 08.00$/);
  expect(hoursLabel({ start, end, open: true })).toMatch(/^09.05–now$/);
});
