import { expect, test } from "vitest";
import { parseTime } from "../../src/engine/text/parse-time";
import { eraseQuestion, minuteChoices } from "../../src/vscode/commands/erase-text";

test.each([
  ["", [5, 15, 30, 60]],
  ["7", [7]],
  ["90 min", [90]],
  ["0", []],
  ["2h", [120]],
  ["1.5 hours", [90]],
  ["1h 30m", [90]],
  ["90s", [2]],
  ["1d", [1440]],
  ["2 months", []],
  ["99999999", []],
])("the spans for “%s”", (typed, expected) => {
  expect(minuteChoices(typed)).toEqual(expected);
});

test("counts every folder's items, and lists five", () => {
  const items = (length: number) => Array.from({ length }, (_, at) => ({ path: "a.md", startLine: at, endLine: at, text: `## Run · 2026-03-05 10:00:00 +01:00 make ${at}` }));
  const { message, detail } = eraseQuestion([{ name: "shop", items: items(6) }, { name: "site", items: items(1) }], 15);
  expect(message).toBe("Erase 7 items from the last 15 minutes?");
  expect(detail).toContain("• shop: Run: make 5\n• site: Run: make 0\nand 2 more\n");
  expect(detail.match(/•/g)).toHaveLength(5);
});

test("a filter takes the spans that the box does", () => {
  expect(["1h 30m", "2 days", "1mo"].map((text) => parseTime(text, new Date(0)).since / 60_000)).toEqual([-90, -2880, -43_200]);
});
