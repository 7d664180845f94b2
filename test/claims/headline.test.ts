import { describe, expect, test } from "vitest";
import { headlineOf, requestIn } from "../../src/engine/language/headline";

test.each([
  ["Implement the following plan:\n\n# Plan: Retry failed uploads\n\n## Context\nThe queue drops them.", "Retry failed uploads"],
  ["Implement the following plan:\n\n## Context\nThe upload queue drops large files.", "The upload queue drops large files."],
  ["<host_notes>\nYou are working in a sandbox.\n</host_notes>\n\nRename the billing module", "Rename the billing module"],
])("the request in %j", (text, title) => {
  expect(requestIn(text)).toBe(title);
});

describe("headlineOf", () => {
  test.each([
    ["Fix the build", "Fix the build"],
    ["Hi! The nightly export has been red since the schema change last week. Please make the export handle null dates.", "Please make the export handle null dates."],
    ["The export job crashes on null dates. Can you make it skip those rows?", "The export job crashes on null dates. Can you make it skip those rows?"],
    ["I need to add pagination to the orders page", "I need to add pagination to the orders page"],
    ["Perfect! Here's a summary:\n\nI raised the **pool size** to 50 and released connections on errors.\n\n```js\npool.end()\n```", "I raised the pool size to 50 and released connections on errors."],
    ["Done. The install guide now:\n\n- Names the Node version.\n- Lists each proxy variable", "The install guide now: Names the Node version; Lists each proxy variable"],
    ["Rebased and pushed. The two lint errors were:\n\n1. An unused import\n2. A shadowed name", "Rebased and pushed. The two lint errors were: An unused import; A shadowed name"],
    ["好的，请修复连接池超时的问题。", "请修复连接池超时的问题。"],
  ])("%j", (text, headline) => {
    expect(headlineOf(text)).toBe(headline);
  });

  test.each(["ok", "yes, go on", "Sounds good, go ahead!", "Excellent work, thank you!", "do it", "try again", "好的，继续", "", "```\nls\n```", "[Request interrupted by user]", "<command-name>clear</command-name>"])("nothing for %j", (text) => {
    expect(headlineOf(text)).toBeUndefined();
  });

  test("cuts a long sentence at 30 words", () => {
    expect(headlineOf(`Rename ${"the old module and ".repeat(20)}`)).toMatch(/^(\S+ ){29}\S+…$/);
  });
});
