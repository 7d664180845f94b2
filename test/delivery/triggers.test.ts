import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { quotedErrorsIn } from "../../src/engine/delivery/triggers";
import { POOL_ERROR, POOL_STORY } from "../support/events";
import { hooked } from "./support";

const MONOREPO = {
  "package.json": "{}",
  "packages/api/package.json": "{}",
  "packages/api/src/index.ts": "export const serve = () => listen(80);\n",
  "packages/web/package.json": "{}",
  "packages/web/src/index.ts": "export const render = () => paint(root);\n",
};

test("a note comes once at its file, again after a compaction, and to each reader", async () => {
  const { give, note, file } = await hooked([], { files: MONOREPO });
  await note("The server must bind before the cache warms.", { files: ["packages/api/src/index.ts"] });
  const at = { files: [file("packages/api/src/index.ts")] };
  expect(await give("start")).toBe("");
  expect(await give("file", { files: ["packages/web/src/index.ts"] })).toBe("");
  expect(await give("file", at)).toContain("## On packages/api/src/index.ts\n- In packages/api/src/index.ts: The server must bind before the cache warms.");
  expect(await give("file", at)).toBe("");
  expect(await give("file", { ...at, subagent: "x" })).toContain("must bind");
  expect(await give("command", { session: "other", text: "cd packages/api && sed -n 1,40p src/index.ts" })).toContain("## On packages/api/src/index.ts\n");
  await give("start", { hasLostContext: true });
  const both = await Promise.all([give("file", at), give("file", at)]);
  expect(both.filter(Boolean)).toHaveLength(1);
});

test.each([
  ["db/migrations", "db/migrations/001.sql", "db/migrations-old/001.sql"],
  ["*.sql", "db/migrations/001.sql", "db/schema.ts"],
  ["app/(shop)/**/*.tsx", "app/(shop)/cart/page.tsx", "app/admin/page.tsx"],
  ["app/[id]/page.tsx", "app/[id]/page.tsx", "app/list/page.tsx"],
])("a note on %s comes at %s, and not at %s", async (pattern, inside, outside) => {
  const { give, note } = await hooked();
  await note("Ask before changing these.", { files: [pattern] });
  expect([await give("file", { files: [outside] }), await give("file", { files: [inside] })]).toEqual(["", expect.stringContaining("Ask before")]);
});

test.each([
  ["npm test", "CI=1 npm run test -- --bail | tail -5", "npm install"],
  ["git push --force", "git add . && git push origin main --force", "git push origin main"],
  ["git", "git commit -m x", "git status"],
  ["pytest", "uv run python -m pytest tests/", 'echo "pytest"'],
])("a note on `%s` comes at `%s`, and not at `%s`", async (command, inside, outside) => {
  const { give, note } = await hooked();
  await note("Start the database first.", { commands: [command] });
  expect([await give("command", { text: outside }), await give("command", { text: inside })]).toEqual(["", expect.stringContaining("database first")]);
});

test.each([
  "description: Notes on the worker\nfiles: src/w.ts",
  "files: /src/w.ts",
  "files: *.ts",
  "files:\n  - *.sql\n  - *.ts",
  "files:\n\t- src/w.ts",
  "commands: make deploy, cat src/w.ts",
])("a note that is tied by hand with %j comes whole, and without its front matter", async (ties) => {
  const text = `---\n${ties}\n---\n# Worker\n\n## Background\n\nIt was written in a week.\n\n## Never\n\n- Restart it in a batch\n- Run two\n`;
  const { give } = await hooked([], { files: { "memory/knowledge_base/w.md": text, "src/w.ts": "export const work = 1;\n" } });
  const told = await give("command", { text: "cat src/w.ts" });
  expect(told).toMatch(/Background: It was written in a week\.\n- .*Worker > Never:\n {4}- Restart it in a batch\n {4}- Run two\n/);
  expect(told).not.toMatch(/files:|commands:/);
});

test("a lesson from the playbook comes once more where it applies, within 1,200 characters, and new ones go first", async () => {
  const { give, note } = await hooked();
  await note("Run `make proto` before `go build`.", { kind: "howto" });
  expect(await give("start")).toContain("make proto");
  for (let at = 0; at < 8; at++) await note(`Service ${at} ${"needs its own flags to build, ".repeat(7)}so ask.`, { commands: ["go build"] });
  const told = [];
  for (let at = 0; at < 4; at++) told.push(await give("command", { text: "go build ./..." }));
  expect(Math.max(...told.map(({ length }) => length))).toBeLessThanOrEqual(1200);
  expect(told[0].split("\n")[2]).toContain("Service");
  expect(told.join("\n").match(/^- (Service|Run)/gm)).toHaveLength(9);
  expect(told[3]).toBe("");
});

test("a lesson on one package says so, from a hook and in a context", async () => {
  const { give, write, memory } = await hooked([], { files: MONOREPO });
  write({ "memory/knowledge_base/inbox/cents.md": "---\nid: 1n4vj0tswp\nkind: conventions\ngenerated_by: workspace-memory\norigin: person\nfiles: [packages/api/src/index.ts]\n---\n\nAmounts are whole cents.\n" });
  for (const text of [await give("start"), (await memory.context({ query: "amounts" })).text]) expect(text).toContain("In packages/api: Amounts are whole cents.");
});

test("a context keeps what a person added to a pinned lesson on one package", async () => {
  const { write, memory } = await hooked([], { files: MONOREPO });
  const fields = "id: 1n4vj0tswp\nkind: gotchas\norigin: proven\nfiles: [packages/api]\npinned: true";
  write({ "memory/knowledge_base/inbox/cents.md": `---\n${fields}\n---\n\nAmounts are whole cents.\n\nRefunds are the exception.\n` });
  expect((await memory.context({ query: "zebra" })).text).toMatch(/In packages\/api: Amounts are whole cents.\s+Refunds are the exception/);
});

test.each([
  ["names a file there", "kind: conventions\norigin: person", "Amounts are whole cents, as in `packages/api/src/index.ts`."],
  ["is a key finding", "kind: gotchas\norigin: proven\nfiles: [packages/api]", "Amounts are whole cents."],
  ["is pinned", "kind: gotchas\norigin: proven\nfiles: [packages/api]\npinned: true", "Amounts are whole cents."],
])("a lesson on one package that %s says so once, whatever is asked", async (_, fields, sentence) => {
  const { give, write, memory } = await hooked([], { files: MONOREPO });
  write({ "memory/knowledge_base/inbox/cents.md": `---\nid: 1n4vj0tswp\ngenerated_by: workspace-memory\n${fields}\n---\n\n${sentence}\n`, "memory/insights/key_findings.md": `- ${sentence}\n` });
  for (const text of [await give("start"), (await memory.context({ query: "amounts" })).text, (await memory.context({ query: "zebra" })).text])
    expect(text.match(/(In \S+ )?Amounts.*/g)).toEqual([`In packages/api: ${sentence}`]);
});

test("one package's notes stay out of another's", async () => {
  const { give, note, file, memory } = await hooked([], { files: MONOREPO });
  await note("These tests need Postgres.", { kind: "howto", files: ["packages/api"], commands: ["npm test"] });
  expect(await give("start", { cwd: file("packages/web") })).toBe("");
  for (const elsewhere of [{ text: "npm test", cwd: file("packages/web") }, { text: "cd packages/web && npm test" }, { text: "npm test -w packages/web" }])
    expect(await give("command", elsewhere)).toBe("");
  expect(await give("command", { text: "npm test", cwd: file("packages/api/src") })).toContain("Postgres");
  expect(await give("file", { session: "reads", files: ["packages/api/src/index.ts"] })).toBe("");
  expect(await give("start", { session: "root" })).toContain("- In packages/api: These tests need Postgres.");
  expect((await memory.context({ query: "Postgres" })).text).toContain("In packages/api: These");

  await note("On `port is already allocated`, stop the API's container.", { files: ["packages/api"] });
  const text = "Bind for 0.0.0.0:8080 failed: port is already allocated";
  for (const elsewhere of [{ cwd: file("packages/web") }, { command: "cd packages/web && npm start | tail" }]) expect(await give("failure", { text, ...elsewhere })).toBe("");
  expect(await give("failure", { text, command: "npm start -w packages/api" })).toContain("API's container");
});

test.each([
  ["If you see `ERR_PNPM_OUTDATED_LOCKFILE`, pull first.", " ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with frozen-lockfile because pnpm-lock.yaml is not up to date", " ERR_PNPM_NO_SCRIPT  Missing script: lint"],
  ["On `port is already allocated`, stop the other compose project.", "Error response from daemon: Bind for 0.0.0.0:8080 failed: port is already allocated", "Error response from daemon: No such container: web"],
  ["On `Error: listen EADDRINUSE: address already in use :::3000`, stop Storybook.", "Error: listen EADDRINUSE: address already in use :::3000", "Error: listen EADDRINUSE: address already in use :::8080"],
  ['"relation orders does not exist" errors mean that the migrations have not run.', 'error: relation "orders" does not exist\n    at Parser.parse (/app/pg.js:1:2)', 'error: relation "users" does not exist'],
  ["```\nError: connect ECONNREFUSED 127.0.0.1:5432\n```\nStart the database container.", "Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379"],
  ["```\nconnect ECONNREFUSED 127.0.0.1:5432\n```\nStart the database container.", "Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379"],
  ["On `Makefile:42: *** missing separator. Stop.`, indent with tabs.", "Makefile:57: *** missing separator.  Stop.", "Error: Cannot find module 'lodash'"],
  ["Error: Cannot find module 'sharp' means that the install skipped optional packages.", "Error: Cannot find module 'sharp'\nRequire stack:\n- /app/a.js", "Error: Cannot find module 'lodash'"],
])("the note %j comes at the error that it quotes, and at no other", async (text, quoted, other) => {
  const { give, write } = await hooked();
  write({ "memory/2026-01-05.md": `${text}\n`, "memory/2026-01-06.md": "`npm run build` may fail, and `pnpm-lock.yaml` must be committed.\n" });
  expect(await give("failure", { text: other })).toBe("");
  const told = await give("failure", { text: quoted });
  expect(told).toContain(text.split("\n").at(-1));
  expect(told).not.toContain("may fail");
});

test("both sides of a dispute come at the file of one, or neither, and the later is marked", async () => {
  const lesson = (id, fields, text) => ({ [`memory/knowledge_base/inbox/${id}.md`]: `---\nid: ${id}\nkind: decisions\ngenerated_by: workspace-memory\norigin: person\nimportance: 7\n${fields}\n---\n\n${text}\n` });
  const { give, write } = await hooked([], { files: { "hook.js": "export const retries = 8;\n" } });
  write({ ...lesson("1n4vj0tswp", "pinned: true\nfiles: [hook.js]", "Webhooks retry 8 times."), ...lesson("12yp74c7nb", "contradicts: [1n4vj0tswp]", "Webhooks retry 4 times, not 8.") });
  const told = await give("file", { files: ["hook.js"] });
  expect(told).toContain("- [disputed] Webhooks retry 8 times.\n- [disputed] [this is the later side] Webhooks retry 4 times, not 8.");
  expect(await give("file", { files: ["hook.js"], session: "tight", room: { most: told.length - 1, unit: "characters" } })).toBe("");
});

test("a fix and a note on one error share one frame", async () => {
  const { give, note } = await hooked(POOL_STORY);
  await note(`Raise the pool's size on this:\n\`\`\`\n${POOL_ERROR}\n\`\`\``);
  const told = await give("failure", { text: POOL_ERROR });
  expect(told.match(/Recalled from|\+max: 20|Raise the pool|Build on these/g)).toEqual(["Recalled from", "+max: 20", "Raise the pool", "Build on these"]);
});

test("a proven fix comes once in a session, and has a receipt", async () => {
  const { give, memory } = await hooked(POOL_STORY);
  const told = await give("failure", { text: POOL_ERROR });
  expect(told).toContain("+max: 20");
  expect((await memory.preview({ moment: "failure", text: POOL_ERROR })).text).toBe(told);
  expect(await give("failure", { text: POOL_ERROR })).toBe("");
  expect((await memory.given()).map(({ items }) => items[0].text)).toEqual([expect.stringMatching(/^Fix for: .*npm test/)]);
});

test.each(["start", "subagent", "file", "command", "failure"])("the moment %s can be turned off alone", async (off) => {
  const { give, note } = await hooked([], { files: { "a.ts": "export const a = 1;\n", ".vscode/settings.json": JSON.stringify({ [`memory.give.${off}`]: false }) } });
  await note("`Error: the ledger is locked by another process` means that a backup runs.", { kind: "gotcha", files: ["a.ts"], commands: ["make"] });
  const moments = { start: {}, subagent: {}, file: { files: ["a.ts"] }, command: { text: "make" }, failure: { text: "Error: the ledger is locked by another process" } };
  const silent = [];
  for (const [moment, request] of Object.entries(moments)) if (!(await give(moment, { ...request, session: moment }))) silent.push(moment);
  expect(silent).toEqual([off]);
});

test.each(["AccessDenied: no role for this bucket", "InvalidAccessKeyId: that key is gone"])("%j reads like an error", (line) => expect(quotedErrorsIn(line)).toEqual([line]));

test("a pinned note whose file is gone is given, and marked as stale", async () => {
  const { give, note, memory, write, file } = await hooked();
  write({ "pool.ts": "export const size = 20;\nexport const waitMs = 5000;\n" });
  const { id } = await note("Keep the pool small.", { files: ["pool.ts"] });
  await memory.pin({ id, pinned: true });
  rmSync(file("pool.ts"));
  expect(await give("start")).toMatch(/\[stale\] .*Keep the pool small/);
});

test("a note's kind may be written in the singular", async () => {
  const { give, note, read, write } = await hooked();
  const { path } = await note("Indent with tabs.", { kind: "conventions" });
  write({ [path]: read(path).replace("kind: conventions", "kind: Convention") });
  expect([read(path), await give("start")]).toEqual([expect.stringContaining("Convention"), expect.stringContaining("Indent with tabs.")]);
});
