/** Failures in the shapes that real tools print. `error` is the line that says what went wrong. */
export const FAILURES: Record<string, { output: string; error: string; keeps?: string[]; drops?: string[] }> = {
  node: {
    error: "Error: Cannot find module 'left-pad'",
    keeps: ["/srv/shop/a.cjs:1:1"],
    drops: ["node:internal", "Node.js v"],
    output: `node:internal/modules/cjs/loader:1210
  throw err;
  ^

Error: Cannot find module 'left-pad'
    at Module._load (node:internal/modules/cjs/loader:1038:27)
    at Object.<anonymous> (/srv/shop/a.cjs:1:1) {
  code: 'MODULE_NOT_FOUND'
}

Node.js v20.19.0`,
  },
  vitest: {
    error: "AssertionError: expected { total: 90 } to deeply equal { total: 80 }",
    keeps: ["cart > applies a discount", '+   "total": 90', "cart.test.ts:9:18", "1 failed | 4 passed"],
    drops: ["✓", "Duration", "node_modules", "on purpose"],
    output: `stderr | log.test.ts > logs
Error: logged on purpose

 ✓ log.test.ts (4 tests) 3ms
   × applies a discount 12ms
⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯
 FAIL  cart.test.ts > cart > applies a discount
AssertionError: expected { total: 90 } to deeply equal { total: 80 }
- Expected
+ Received
-   "total": 80,
+   "total": 90,
 ❯ cart.test.ts:9:18
 ❯ node_modules/runner/index.js:1:2
      Tests  1 failed | 4 passed (5)
   Duration  312ms`,
  },
  "node --test": {
    error: "Expected values to be strictly equal:",
    keeps: ["rounds the total", "10.5 !== 11", "# fail 1"],
    drops: ["duration_ms", "adds"],
    output: `ok 1 - adds
not ok 2 - rounds the total
  ---
  duration_ms: 1.93
  error: |-
    Expected values to be strictly equal:

    10.5 !== 11
  ...
# pass 1
# fail 1`,
  },
  tsc: {
    error: "src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.",
    output: "src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.",
  },
  eslint: {
    error: "1:14 error 'y' is not defined no-undef",
    keeps: ["/srv/shop/e.js", "1 problem"],
    output: "/srv/shop/e.js\n  1:14  error  'y' is not defined  no-undef\n\n✖ 1 problem (1 error, 0 warnings)",
  },
  npm: {
    error: "npm error ERESOLVE unable to resolve dependency tree",
    drops: ["complete log"],
    output: `npm error code ERESOLVE
npm error ERESOLVE unable to resolve dependency tree
npm error Fix the upstream dependency conflict, or retry
npm error A complete log of this run can be found in: /srv/logs/1.log`,
  },
  python: {
    error: "RuntimeError: settings are unreadable",
    keeps: ['app.py", line 4'],
    drops: ["decoder.py", "scan_once"],
    output: `Traceback (most recent call last):
  File "/usr/lib/python3.12/json/decoder.py", line 353, in raw_decode
    obj, end = self.scan_once(s, idx)
json.decoder.JSONDecodeError: Expecting value: line 1 column 2 (char 1)

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "/srv/shop/app.py", line 4, in load
RuntimeError: settings are unreadable`,
  },
  pytest: {
    error: "assert 4 == 5",
    keeps: ["test_total", "test_a.py:4", "1 failed, 1 passed"],
    drops: ["100%", "0.03s"],
    output: `test_a.py .F                    [100%]
___________ test_total ___________
>       assert total(3) == 5
E       assert 4 == 5
E        +  where 4 = total(3)
test_a.py:4: AssertionError
====== 1 failed, 1 passed in 0.03s ======`,
  },
  ruff: { error: "SIM115 Use a context manager for opening files", output: "SIM115 Use a context manager for opening files\n  --> a.py:3:5\n\nFound 1 error." },
  go: { error: "a_test.go:3: Total() = 3, want 4", output: "--- FAIL: TestTotal (0.00s)\n    a_test.go:3: Total() = 3, want 4\nFAIL\nFAIL\tshop\t0.002s" },
  cargo: {
    error: "assertion `left == right` failed",
    keeps: ["src/lib.rs:1:21", "left: 2"],
    drops: ["Compiling", "15698"],
    output: `   Compiling shop v0.1.0
test total ... FAILED
thread 'total' (15698) panicked at src/lib.rs:1:21:
assertion \`left == right\` failed
  left: 2
 right: 3
test result: FAILED. 0 passed; 1 failed; finished in 0.01s`,
  },
  make: { error: "m.c:1:19: error: ‘x’ undeclared", output: "gcc m.c\nm.c:1:19: error: ‘x’ undeclared\nmake: *** [Makefile:2: all] Error 1" },
  java: {
    error: 'Exception in thread "main" java.lang.IllegalStateException: no price list',
    keeps: ["Shop.java:8"],
    drops: ["java.base"],
    output: `Exception in thread "main" java.lang.IllegalStateException: no price list
\tat java.base/java.util.Optional.orElseThrow(Optional.java:403)
\tat Shop.main(Shop.java:8)`,
  },
  compose: { error: "Error: connect ECONNREFUSED 10.0.0.3:5432", output: "db-1   | ready\napi-1  | Error: connect ECONNREFUSED 10.0.0.3:5432" },
};
