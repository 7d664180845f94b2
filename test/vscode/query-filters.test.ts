import { expect, test } from "vitest";
import { completions, filterChoices, parseQuery, withFilter } from "../../src/vscode/search/query-filters";

test.each([
  ["pool layer:raw timeout", { query: "pool timeout", layer: "raw" }],
  ['agent:builder session:s-1 since:"last week" until:2026-03-01 x', { query: "x", agent: "builder", session: "s-1", since: "last week", until: "2026-03-01" }],
  ["finished word ", { query: "finished word " }],
  ["User-agent:curl", { query: "User-agent:curl" }],
  ["session::close", { query: "session::close" }],
  ["since: then", { query: "since: then" }],
  ['agent:"unclosed', { query: 'agent:"unclosed' }],
])("parses %j", (text, expected) => {
  expect(parseQuery(text)).toEqual(expected);
});

test.each([
  ["", "layer:raw", "layer:raw "],
  ["pool layer:note", "layer:raw", "pool layer:raw "],
  ["pool layer:", "layer:raw", "pool layer:raw "],
  ["since:7d pool", "agent:", "since:7d pool agent:"],
])("adds to %j the filter %j", (text, token, expected) => {
  expect(withFilter(text, token)).toBe(expected);
});

test.each([
  ["pool layer:d", ["layer:digest"]],
  ["agent:", ['agent:"code review"', "agent:"]],
  ["pool layer:raw", []],
  ["pool", []],
])("completes %j", (text, expected) => {
  expect(completions(text, filterChoices([{ agent: "code review" }, {}])).map(({ token }) => token)).toEqual(expected);
});
