import { expect, test } from "vitest";
import type { RootState } from "../../src/vscode/roots/root-state";
import { warningRemedy } from "../../src/vscode/status/remedies";
import { detailGroups, statusGroups } from "../../src/vscode/status/status-rows";
import { statusText, statusTooltip } from "../../src/vscode/status/status-text";
import { root } from "./samples";

const ON = { state: "on", sessions: [] };
const owed = { name: "english", downloaded: false, embedded: 0, pending: 12 };

test.each([
  ["$(book) Memory", [root("a")]],
  ["$(book) Memory", [root("a"), root("b", { started: false, mode: "keyword" })]],
  ["$(book) Memory: not started", [root("a", { started: false, mode: "keyword", model: owed })]],
  ["$(book) Memory: keyword only", [root("a", { mode: "keyword" })]],
  ["$(book) Memory: no index", [root("a", { mode: "markdown" })]],
  ["$(book) Memory: indexing paused", [root("a", { model: owed, indexingPaused: true })]],
  ["$(book) Memory", [root("a", { model: owed })]],
  ["$(book) Memory: recording, keyword only", [root("a", { mode: "keyword", capture: { state: "on", sessions: [] } })]],
  ["$(warning) Memory: commands not recorded", [{ ...root("a", { capture: ON }), commandGap: "setting" }]],
  ["$(book) Memory", [{ ...root("a"), commandGap: "setting" }]],
  ["$(warning) Memory: not recording", [root("a", { capture: ON }), root("b", { capture: { ...ON, failure: "the disk is full" } })]],
  ["$(warning) Memory: Codex not recorded", [{ ...root("a"), agentTrouble: [{ host: "codex", kind: "unagreed", message: "" }] }]],
  ["$(warning) Memory: Codex hook timed out", [{ ...root("a", { capture: ON }), agentTrouble: [{ host: "codex", kind: "slow", message: "" }] }]],
  ["$(book) Memory: recording paused", [root("a", { capture: { state: "paused", sessions: [] } })]],
  ["$(book) Memory $(sparkle) 13%", [root("a", { chat: { provider: "vscode", callsToday: 2, tokensToday: 125, dailyTokenLimit: 1000 } })]],
  ["$(book) Memory $(warning) 1", [root("a", { warnings: [{ path: "x.md", message: "Too large." }] })]],
  ["$(sync) Memory: downloading model 25%", [root("a"), root("b", { progress: { phase: "downloading", done: 1, total: 4 } })]],
  ["$(sync) Memory: preparing model", [root("a", { progress: { phase: "preparing", done: 0, total: 0 } })]],
  ["$(sync~spin) Memory", [{ name: "a" }]],
  ["$(error) Memory: stopped", [{ name: "a", failure: "It crashed." }]],
])("reads %s", (expected, roots) => {
  expect(statusText(roots)).toBe(expected);
});

test("the tooltip gives each root's mode and the reason for it", () => {
  expect(statusTooltip([root("api", { mode: "keyword", reason: "The download failed." }), root("web", { started: false })])).toBe(
    "api: 12 entries in 2 files, searched by keyword only\nThe download failed.\nRecording is not started\n\nweb: No memory has been started",
  );
});

const view = (state: RootState, groupsOf = statusGroups): string =>
  groupsOf(state)
    .map(({ title, rows }) => `\n${title}${rows.map(({ fact, action }) => `\n  ${fact} -> ${action.title}`).join("")}`)
    .join("");

test("the status view gives each fact its action", () => {
  const shop = root("shop", {
    model: { ...owed, downloaded: true, embedded: 12, pending: 0 },
    capture: { state: "on", sessions: [{ agent: "user", session: "s", path: "a.md" }] },
    chat: { provider: "vscode", model: "echo", callsToday: 2, tokensToday: 1250, dailyTokenLimit: 100_000 },
    storage: { path: "", notesBytes: 2048, indexBytes: 4096, vectorBytes: 8192, totalBytes: 14_336 },
  });
  expect(view(shop)).toBe(`
Search
  Searching by keyword and meaning -> Choose a search model
Recording
  Recording is on, with 1 open session -> Pause recording
  Your session is open -> End session
Spending
  Chat model echo: 1,250 of 100,000 tokens today, in 2 calls -> Change the cap
In memory
  Notes, lessons and docs in 2 files -> Search the notes
  14 KB on disk -> Show sizes and timings`);
  expect(view(shop, detailGroups)).toBe(`
14 KB on disk
  Notes: 2 KB, 12 entries in 2 files -> Search the notes
  Insights: none -> Show in the sidebar
  Digests: none -> Digest now
  Raw records: none -> Erase recent activity…
  Index: 4 KB -> Rebuild the index
  Vectors: 8 KB, for 12 entries, from the english model -> Choose a search model
Profile
  Profile: default -> Choose a profile`);
});

test("the status view gives a profile's holdings and the time of each stage", () => {
  const holdings = { structure: "graph", counts: { items: 1200, things: 30 }, entries: 2, pending: 1, steps: [] };
  const timings = { retrieval: { count: 4, total: 1210, mean: 302.5, min: 0.5, max: 1200 } };
  expect(view(root("a", { profile: "a-mem", entries: 3, holdings, timings }))).toMatch(/Using the profile a-mem(?![^]*average)/);
  expect(detailGroups(root("a", { profile: "a-mem", entries: 3, holdings, timings })).at(-1)?.rows).toMatchObject([
    { fact: "Profile: a-mem", detail: "Holds 1,200 items, 30 things, with 1 entry yet to take in. Searches 2 of 3 entries" },
    { fact: "Finding matches: 303 ms on average, at most 1.2 s, in 4 runs" },
  ]);
});

test.each([
  ["Now downloading model 25% -> Cancel the download", root("a", { progress: { phase: "downloading", done: 1, total: 4 } })],
  ["keyword only -> Resume indexing", root("a", { mode: "keyword", reason: "Cancelled.", model: { ...owed, downloaded: true } })],
  ["-> Rebuild the index\nRecording", root("a", { mode: "markdown", reason: "The index failed." })],
  ["2 files vanished, as after git clean. -> Restore them", root("a", { warnings: [{ path: "memory", kind: "vanished", message: "2 files vanished, as after `git clean`. Run `memory restore`." }] })],
  ["No memory has been started -> Start memory", root("a", { started: false })],
  ["Memory has stopped -> Show the log", { name: "a", failure: "It crashed." }],
])("the status view offers %j", (expected, state) => {
  expect(view(state)).toContain(expected);
});

test.each([
  ["memory/a.md", undefined, "vscode.open"],
  ["memory/a.md", "inaccessible", "revealInExplorer"],
  [".storage/memory", undefined, "revealInExplorer"],
  ["MEMORY_* variables", "settings", "workbench.action.openSettings"],
  ["reranker", "reranker", "workbench.action.openSettings"],
  ["memory", "archivist", "memory.digestNow"],
] as const)("a warning about %s (%s) runs %s", (path, kind, command) => {
  expect(warningRemedy({ path, kind, message: "" }).command).toBe(command);
});
