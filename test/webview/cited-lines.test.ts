import { expect, test } from "vitest";
import { citedLines } from "../../src/engine/notes/cited-lines";
import { workspace } from "../support/workspace";

const cite = (lines: string[], about: string, endLine = 9 + lines.length) => citedLines({ text: lines.join("\n") }, { path: "a.md", startLine: 10, endLine }, about);

test("shows a short event whole, under its heading, and nothing after it", () => {
  const lines = ["## User message · 2026-03-05 10:00:00 +00:00", "", "```text", "Use cents.", "Thanks.", "```", "## Next"];
  expect(cite(lines, "Use cents.", 15)).toEqual({
    heading: "User message · 2026-03-05 10:00",
    lines: [{ line: 13, text: "Use cents." }, { line: 14, text: "Thanks." }],
    isPartial: false,
  });
});

test.each(["The courier drops webhooks", "快递周日不发通知"])("finds %s in a long event and a long line", (said) => {
  const { lines, isPartial } = cite([...Array(50).fill("Other things."), `${"filler ".repeat(300)}${said}${" filler".repeat(300)}`], said);
  expect([lines, isPartial]).toEqual([[{ line: 60, text: expect.stringMatching(new RegExp(`^….{0,420}${said}.{0,420}…$`)) }], true]);
});

test("goes by stems and short words, and has no lines for a record that is gone", async () => {
  const memory = await workspace({ "memory/a.md": `${"Other things.\n".repeat(9)}We are using npm.\n` }).open();
  const linesIn = async (path) => (await memory.citedLines({ path, startLine: 1, endLine: 10 }, "use npm")).lines;
  expect([await linesIn("memory/a.md"), await linesIn("memory/gone.md")]).toEqual([[{ line: 10, text: "We are using npm." }], []]);
});
