import { expect, test } from "vitest";
import { errorLineOf } from "../../src/engine/shell/error-lines";
import { errorTermsOf } from "../../src/engine/shell/error-terms";
import { outputExcerpt } from "../../src/engine/shell/excerpt";

test.each([
  [
    "RangeError: weight is negative",
    "TAP version 13\n# /a/a.test.js:1\n# ^\n# RangeError: weight is negative\n#     at Object.<anonymous> (/a/a.test.js:1:7)\n# Subtest: /a/a.test.js\nnot ok 1 - /a/a.test.js\n  ---\n  error: 'test failed'\n  code: 'ERR_TEST_FAILURE'\n  ...\n1..1\n# pass 0\n# fail 1",
  ],
  [
    "error: cart is empty",
    "error: mocked outage\n  at a (a.test.ts:1:1)\nerror: cart is empty\n  at b (b.test.ts:2:1)\n(fail) cart > pays [1ms]\n 3 pass\n 1 fail\nRan 4 tests across 2 files.",
  ],
  [
    "! This variable total is unused.",
    'src/a.ts:3:7 lint/correctness/noUnusedVariables  FIXABLE  ━━━━━━━━━━\n\n  ! This variable total is unused.\n\n  > 3 │ const total = 1;\nFound 1 error.\nerror: script "lint" exited with code 1',
  ],
  ["sed: illegal option -- z", "sed: illegal option -- z\nusage: sed script [-Ealn] [file ...]\n       sed [-Ealn] [-e script] ... [file ...]"],
  ["Usage: deploy TARGET", "Usage: deploy TARGET"],
])("the excerpt is led by %s", (error, output) => {
  expect(errorLineOf(outputExcerpt(output, "failed")).split("\n")[0]).toBe(error);
});

test.each(["x_test.go:3: wants 3 got 4", "wantErr true, got false"])("%j is an assertion", (line) => expect(errorTermsOf(line).isAssertion).toBe(true));
