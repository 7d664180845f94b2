import { expect, test } from "vitest";
import type { SearchResult } from "../../src/api/search";
import { mergeHits } from "../../src/vscode/search/search-roots";
import { searchRows, searchTitle } from "../../src/vscode/search/search-rows";
import { hit, result, root } from "./samples";

function present(fields: Partial<SearchResult>, from = root("shop")) {
  const answers = [{ root: from, result: result(fields) }];
  const findings = { answers, found: mergeHits(answers), more: false };
  return { title: searchTitle(findings), rows: searchRows(findings) };
}

test("shows less of a hit the lower it ranks", () => {
  const { rows } = present({ hits: [hit(), hit({ detail: "snippet" }), hit({ detail: "reference" })] });
  expect(rows.map(({ detail }) => detail)).toEqual(["The pool ran dry. It now has 20 connections.", "It now has 20 connections.", undefined]);
  expect(rows[0]).toMatchObject({ label: "$(note) Pool", description: "memory/2026-02-11.md:4" });
});

test.each([
  ["Latin", "filler words ".repeat(20)],
  ["Chinese", "无关的内容".repeat(9)],
])("starts a long %s text near its match", (_script, filler) => {
  const { rows } = present({ hits: [hit({ text: `${filler}needle ends`, snippet: "needle ends", highlights: [[0, 6]] })] });
  expect(rows[0].detail).toMatch(/^….{12,24}needle ends$/);
});

test("names a hit with a short heading by its parent too", () => {
  expect(present({ hits: [hit({ title: "Use Redis > Status" })] }).rows[0].label).toBe("$(note) Use Redis › Status");
});

test("lets no note draw an icon", () => {
  const [row] = present({ hits: [hit({ title: "$(bug)", text: "echo $(pwd)", path: "memory/$(x).md" })] }).rows;
  expect(`${row.label} ${row.description} ${row.detail}`.match(/\$\(\w+\)/g)).toEqual(["$(note)"]);
});

test("says why a search was degraded, and which spellings it tried", () => {
  const { title, rows } = present({ hits: [hit()], mode: "keyword", reason: "The model is downloading.", corrections: [{ word: "pol", tried: "pool" }] });
  expect(title).toBe("Searched 12 entries by keyword only. Also tried “pool” for “pol”.");
  expect(rows[1]).toMatchObject({ detail: "The model is downloading.", action: { remedy: "status" } });
});

test("marks weak and superseded hits, and passes on advice and the offer of a model", () => {
  const { rows } = present({ hits: [hit({ weak: true, supersededBy: "b2" })], miss: "weak", advice: "Try fewer words.", suggestedModel: "multilingual" });
  expect(rows.find(({ action }) => action?.type === "open")?.description).toMatch(/^superseded · weak match/);
  expect(rows.map(({ detail }) => detail)).toContain("Try fewer words.");
  expect(rows.map(({ action }) => action?.remedy ?? action?.type)).toEqual([undefined, "multilingual", "folder", "open"]);
});

test("does not call standing context weak", () => {
  expect(present({ hits: [hit({ weak: true, standing: true })] }).rows[0].description).toMatch(/^standing context · memory/);
});

test("offers to start, not to switch models, where there is no memory", () => {
  const { rows } = present({ hits: [hit()], suggestedModel: "multilingual" }, root("plain", { started: false }));
  expect(rows.map(({ action }) => action?.remedy ?? action?.type)).toEqual(["open", "start"]);
});

test("lists a personal note once, at its best rank in any root", () => {
  const mine = hit({ id: "mine", personal: true, score: 0.9 });
  const answers = [[hit({ id: "a1", score: 0.5 }), mine], [mine]].map((hits) => ({ root: root("api"), result: result({ hits }) }));
  expect(mergeHits(answers).map(({ hit }) => hit.id)).toEqual(["mine", "a1"]);
});

test("merges roots by rank with weak hits last, and survives a root that fails", () => {
  const answers = [
    { root: root("api"), result: result({ hits: [hit({ id: "weak", weak: true })] }) },
    { root: root("web"), result: result({ hits: [hit({ id: "w1", score: 0.5 }), hit({ id: "w2", score: 0.4 })] }) },
    { root: root("ops"), result: result({ hits: [hit({ id: "o1", score: 0.9 })] }) },
    { root: root("old"), error: new Error("The disk is full.") },
  ];
  const found = mergeHits(answers);
  expect(found.map(({ hit }) => `${hit.id} ${hit.detail}`)).toEqual(["o1 full", "w1 full", "w2 full", "weak snippet"]);
  const rows = searchRows({ answers, found, more: true });
  expect(rows[0].description).toBe("ops · memory/2026-02-11.md:4");
  expect(rows.slice(4)).toMatchObject([{ action: { type: "more" } }, { description: "old", detail: expect.stringContaining("The disk is full") }]);
});

test("a weak hit at the top has one detail, by either field", () => {
  const answers = [[hit({ weak: true })], []].map((hits) => ({ root: root("api"), result: result({ hits }) }));
  expect(mergeHits(answers)[0].hit).toMatchObject({ full: true, detail: "full" });
});

test("a decision record's opening keeps its preview among several roots", () => {
  const opening = hit({ preview: "We use Postgres.", full: false, detail: "snippet" });
  const answers = [[opening], []].map((hits) => ({ root: root("api"), result: result({ hits }) }));
  expect(mergeHits(answers)[0].hit.detail).toBe("snippet");
});

test.each([
  [["weak", "weak"], "Nothing matches among 24 entries.", ["folder"]],
  [["empty", "isolated"], "Memory holds only what other sessions recorded, which memory.isolateBySession hides.", []],
] as const)("explains the misses %j of several roots as one", (misses, detail, remedies) => {
  const answers = misses.map((miss) => ({ root: root("api"), result: result({ miss, advice: "About one folder." }) }));
  const [news, ...offers] = searchRows({ answers, found: [], more: false });
  expect([news.detail, offers.map(({ action }) => action?.remedy)]).toEqual([detail, remedies]);
});
