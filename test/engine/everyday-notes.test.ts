import { expect, test } from "vitest";
import { embeddingText, keywordText } from "../../src/engine/index/item";
import { CHANGE_CUE } from "../../src/engine/language/cues";
import { parseNote } from "../../src/engine/store/parse-note";
import { tokenize } from "../../src/engine/text/tokenizer";
import { workspace } from "../support/workspace";

const entriesOf = (lines, keepApart = []) => parseNote({ path: "memory/a.md", lines, mtime: 0, keepApart }).entries;
const TABLE = ["# Limits", "", "| Service | Timeout |", "|---|---|", ...Array.from({ length: 200 }, (_, at) => `| svc-${at} | ${at} |`)];
const OUTLINE = ["- ## Release 2 [[Mar 3rd, 2022]]", "\t- Coupons", "\t- ### Risks", "\t\t- Fraud", "\t- Refunds", "- ## Plans", "\t- Gifts"];

test("every piece of a long table has rows and the header", () => {
  const [first, ...rest] = entriesOf(TABLE);
  expect(first.text).toContain("| Service | Timeout |\n|---|---|\n| svc-0 |");
  expect(new Set(rest.map(({ title }) => title))).toEqual(new Set(["Limits > Service | Timeout"]));
});

test.each([
  [["```Python title=a.py", "x = 1", "```"], "python"],
  [["Try:", "~~~c++", "std::sort(rows.begin(), rows.end());", "~~~"], "c++"],
  [["Sort the rows first, or the merge drops some.", "```js", "rows.sort()", "```"], undefined],
  [["```sh", "du -sh", "```"], undefined],
  [["```", "Error: no space", "```"], undefined],
])("an entry is code when nearly all of it is fenced source (%#)", (lines, language) => {
  expect(entriesOf(lines).map(({ codeLanguage }) => codeLanguage)).toEqual([language]);
});

test("every piece of a long fence is code, and what follows it is not", () => {
  const entries = entriesOf(["```go", ...Array.from({ length: 300 }, (_, at) => `rows[${at}] = load(${at})`), "```", "## Why", "It is faster."]);
  expect(entries.length).toBeGreaterThan(3);
  expect(entries.map(({ codeLanguage }) => codeLanguage)).toEqual([...Array(entries.length - 1).fill("go"), undefined]);
});

test("code is embedded as words, and keeps its identifiers for keywords", () => {
  const [entry] = entriesOf(["# I/O", "```python", "def readFile(path_name):", "    # Größe", "```"]);
  expect(embeddingText({ entry })).toBe("I/O\npython def read File path name Größe");
  expect(keywordText({ entry })).toContain("readFile(path_name)");
});

test("a bullet can be a heading, and a nested one ends with its bullet", () => {
  const release = "Release 2 [[Mar 3rd, 2022]]";
  expect(entriesOf(OUTLINE).map(({ title, text }) => [title, text.trim()])).toEqual([[release, "- Coupons"], [`${release} > Risks`, "- Fraud"], [release, "- Refunds"], ["Plans", "- Gifts"]]);
});

test.each([[TABLE, 2, 4], [TABLE, 4, 60], [OUTLINE, 0, 7]])("text that was decided on stays one entry, however it would be cut (%#)", (lines, from, to) => {
  const decided = lines.slice(from, to).join("\n");
  expect(entriesOf(lines, [decided]).map(({ text }) => text)).toContain(decided);
});

test.each([["Işık", "ışık"], ["ŞİFRE", "sifre"], ["Đơn", "don"], ["Łódź", "lodz"], ["Søren", "soren"], ["cœur", "coeur"], ["Məktəb", "mekteb"], ["ΟΔΟΣ", "οδοσ"], ["\u06a9تاب", "\u0643تاب"], ["فارس\u06cc", "فارس\u064a"]])("%s is found by %s", (written, typed) => {
  expect(tokenize(written)).toMatchObject([{ term: tokenize(typed)[0].term, kind: "word" }]);
});

test.each([["It runs 10 hours from now", false], ["It calls Date.now()", false], ["It fails now and then", false], ["From now on it is 8", true], ["It is now 8", true]])("%s reports a change: %s", (text, cued) => {
  expect(CHANGE_CUE.test(text)).toBe(cued);
});

test("a pin and a superseded mark follow a small edit, but not to a neighbour", async () => {
  const [line, neighbour] = ["- The search configuration uses shared Redis on port 6379", "- The mail configuration uses shared Redis on port 6379"];
  const place = workspace({ "memory/MEMORY.md": `${line}\n${neighbour}\n` });
  const memory = await place.open();
  const [{ id }] = await memory.entries("memory/MEMORY.md");
  await memory.pin({ id, pinned: true });
  await memory.remember({ text: "Ask the platform team.", supersedes: id });
  const marksAfter = async (edited) => {
    place.write({ "memory/MEMORY.md": `${edited}\n${neighbour}\n` });
    const { hits } = await memory.search({ query: "Redis" });
    return hits.flatMap((hit) => ["pinned", "supersededBy"].filter((mark) => hit.path === "memory/MEMORY.md" && hit[mark]));
  };
  expect(await marksAfter(line.replace("configuration uses", "config uses the"))).toEqual(["pinned", "supersededBy"]);
  expect(await marksAfter(line.replace("6379", "6380"))).toEqual(["pinned"]);
  expect(await marksAfter(`${line.replace("6379", "6380")} (ask the platform team first)`)).toEqual(["pinned"]);
  expect(await marksAfter("")).toEqual([]);
});
