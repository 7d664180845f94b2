import { expect, test } from "vitest";
import { statusText, statusTooltip } from "../../src/vscode/status/status-text";
import { root } from "./samples";

const owed = { name: "english", downloaded: false, embedded: 0, pending: 12 };

test.each([
  ["$(book) Memory", [root("a")]],
  ["$(book) Memory", [root("a"), root("b", { started: false, mode: "keyword" })]],
  ["$(book) Memory: not started", [root("a", { started: false, mode: "keyword", model: owed })]],
  ["$(book) Memory: keyword only", [root("a", { mode: "keyword" })]],
  ["$(book) Memory: no index", [root("a", { mode: "markdown" })]],
  ["$(book) Memory: indexing paused", [root("a", { model: owed })]],
  ["$(book) Memory: recording, keyword only", [root("a", { mode: "keyword", capture: { state: "on", sessions: [] } })]],
  ["$(book) Memory: recording paused", [root("a", { capture: { state: "paused", sessions: [] } })]],
  ["$(book) Memory $(sparkle) 13%", [root("a", { chat: { provider: "vscode", callsToday: 2, tokensToday: 125, dailyTokenLimit: 1000 } })]],
  ["$(book) Memory $(warning) 1", [root("a", { warnings: [{ path: "x.md", message: "Too large." }] })]],
  ["$(sync~spin) Memory: downloading model 25%", [root("a"), root("b", { progress: { phase: "downloading", done: 1, total: 4 } })]],
  ["$(sync~spin) Memory: preparing model", [root("a", { progress: { phase: "preparing", done: 0, total: 0 } })]],
  ["$(sync~spin) Memory", [{ name: "a" }]],
  ["$(error) Memory: stopped", [{ name: "a", failure: "It crashed." }]],
])("reads %s", (expected, roots) => {
  expect(statusText(roots)).toBe(expected);
});

test("the tooltip gives each root's mode and the reason for it", () => {
  expect(statusTooltip([root("api", { mode: "keyword", reason: "The download failed." }), root("web", { started: false })])).toBe(
    "api: 12 entries in 2 files, searched by keyword only\nThe download failed.\nNot recording\n\nweb: No memory has been started",
  );
});
