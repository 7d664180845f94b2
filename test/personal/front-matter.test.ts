import { expect, test } from "vitest";
import { readFrontMatter } from "../../src/engine/store/front-matter";
import { plainFields } from "../../src/engine/text/fields";

// A hook has no YAML parser, and must read a personal note as a project's is read.
test.each([
  ["commands: [npm test, npm run lint] # why", ["npm test", "npm run lint"]],
  ["commands: [npm test] #why", ["npm test"]],
  ["commands: npm test # why", ["npm test"]],
  ['commands: "make # all" # why', ["make # all"]],
  ["commands: 'make # all'", ["make # all"]],
  ["commands: # why\n  - npm test # and why\n  - c#", ["npm test", "c#"]],
  [`commands: ["grep a,b", 'echo it''s', make]`, ["grep a,b", "echo it's", "make"]],
  ["commands:\n- npm test\n# why\n- make", ["npm test", "make"]],
  ["commands: [npm test,\n  npm ci]", ["npm test", "npm ci"]],
  ["commands:\n  [\n    npm test,\n    npm ci,\n  ]", ["npm test", "npm ci"]],
  ["Commands: []", []],
])("%j reads the same with and without the parser", (written, values) => {
  const block = written.split("\n");
  expect(readFrontMatter(["---", ...block, "---"]).fields).toEqual(new Map([["commands", values]]));
  expect(plainFields(block)).toEqual(new Map([["commands", values]]));
});
