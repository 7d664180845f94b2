import { expect, test } from "vitest";
import type { FileSummary } from "../../src/api/memory";
import { LAYERS, type Layer, type MarkedEntry } from "../../src/api/entry";
import type { Status } from "../../src/api/status";
import { Layout } from "../../src/engine/store/layout";
import { parseNote } from "../../src/engine/store/parse-note";
import { isRetired, pathFactsOf } from "../../src/engine/store/path-facts";
import type { RemoteMemory } from "../../src/vscode/host/engine-host";
import { LiveTree, type TreeRow } from "../../src/vscode/sidebar/live-tree";
import { oneLineOf } from "../../src/vscode/text/entry-text";
import { contrast, readable } from "../../src/vscode/text/statement-text";
import { topNodes } from "../../src/vscode/sidebar/top-nodes";
import type { TreeNode } from "../../src/vscode/sidebar/tree-node";
import { hit, root } from "./samples";

type Files = Record<string, (string | Partial<MarkedEntry>)[]>;

const layout = new Layout("/shop", "memory");
const isDone = (text: string, path = "memory/tasks.md") => parseNote({ path, lines: text.split("\n"), mtime: 0 }).entries.at(0)?.done;

/** A root whose engine holds these entries, and keeps a list of what it is asked. */
function holding(contents: Files, status: Partial<Status> = {}, answers: Record<string, unknown> = {}, name = "shop") {
  const layerOf = (path: string): Layer => LAYERS.find((layer) => path.includes(`/${layer}/`)) ?? "note";
  const entries = (path: string): MarkedEntry[] =>
    contents[path].map((entry, at) => hit({ path, layer: layerOf(path), document: pathFactsOf(path).document, done: isDone(typeof entry === "string" ? entry : (entry.text ?? ""), path), title: "", startLine: at + 1, endLine: at + 1, ...(typeof entry === "string" ? { text: entry } : entry) }));
  const files = Object.keys(contents).map((path): FileSummary => ({ path, folders: layout.foldersOf(path), layer: layerOf(path), document: pathFactsOf(path).document, ...(isRetired(path) && { retired: true }), title: "", timestamp: `${/\d{4}-\d\d-\d\d/.exec(path)?.[0] ?? "2026-01-01"}T12:00:00`, entries: contents[path].length }));
  const sizeOf = (layer: Layer): number => files.filter((file) => file.layer === layer).length;
  const layers = Object.fromEntries(LAYERS.map((layer) => [layer, { files: sizeOf(layer), entries: sizeOf(layer), bytes: 0 }])) as Status["layers"];
  const asked: string[] = [];
  const call = async (method: string, path: string): Promise<unknown> => {
    asked.push(method);
    const lists: Record<string, unknown> = { files, lessons: [], backlog: { sessions: 0 }, staleNotes: [], sides: [], fixes: { fixes: [], total: 0 }, sessions: { sessions: [], total: 0 }, ...answers };
    return method === "entries" ? entries(path) : lists[method];
  };
  return { ...root(name, { entries: files.length, layers, ...status }), memory: { call } as RemoteMemory, asked };
}

/** What nearly every entry or lesson allows. */
const USUAL = /^(pin|correct|sharePersonal|forget|edit|discard)(Lesson)?$/;

async function outline(nodes: TreeNode[], depth = Infinity, indent = ""): Promise<string> {
  const branches = nodes.map(async ({ label, description, traits = [], action, children }) => {
    const marks = traits.filter((trait) => !USUAL.test(trait)).map((trait) => ` [${trait}]`);
    const line = `\n${indent}${label}${description ? ` (${description})` : ""}${marks.join("")}${action ? ` -> ${action.path ?? action.text ?? action.command}` : ""}`;
    return line + (depth > 1 ? await outline((await children?.()) ?? [], depth - 1, `${indent}  `) : "");
  });
  return (await Promise.all(branches)).join("");
}

test("insights read as statements, with those of research sessions after them", async () => {
  const shop = holding({
    "memory/insights/action_items.md": ["- [ ] Add an alert ([2026-03-01 09:00](../raw/a.md#L3))", "- [x] Raise `max`"],
    "memory/insights/contradictions.md": ["- [ ] The numbers differ:\n  - It is 30 ([a](../raw/a.md#L3))\n  - It is 45 ([b](../raw/b.md#L3))"],
    "memory/insights/key_figures.md": ["- 12 orders a day"],
    "memory/insights/key_findings.auto.md": ["- The pool ran dry\n  - Evidence: a ([x](y))\n  - Status: confirmed. Confidence: high."],
    "memory/insights/key_findings.md": [{ text: "- Mine", pinned: true }],
    "memory/sessions/duty/insights/open_questions.md": ["- [ ] Are maps books?"],
  });
  expect(await outline(topNodes([shop]))).toBe(`
Insights
  Key findings (2)
    The pool ran dry (confirmed)
    Mine (pinned) [unpin]
  Action items (1 open)
    Add an alert [todo]
    Raise max [done]
  Contradictions (1 open)
    30 ↔ 45: It is … [todo] [contradiction]
  Key figures (1)
    12 orders a day
  duty
    Open questions (1 open)
      Are maps books? [todo]`);
});

test("an insight unfolds to what it cites, and says so when that is gone", async () => {
  const files = { "memory/insights/key_findings.md": [{ text: "- The pool ran dry", hasSources: true }, "- Mine"] };
  const said = hit({ layer: "raw", title: "User message · 2026-03-01 09:00:00 +00:00", speaker: "user", preview: "It ran dry.", text: "```text\n<system_instruction>Be brief.</system_instruction>\nIt ran dry.\n```", agent: "codex", timestamp: "2026-03-01T12:00:00" });
  const under = async (sources: MarkedEntry[]) => (await outline(topNodes([holding(files, {}, { sources })]))).split("\n").slice(3);
  expect(await under([said])).toEqual(["    The pool ran dry", "      It ran dry. (User message · codex · 2026-03-01)", "    Mine"]);
  expect(await under([])).toContain("      Its sources are no longer in memory");
});

test("knowledge leads with what waits for a decision", async () => {
  const stale = { text: "Keep the pool small.", stale: true, staleReason: "pool.js is gone." } as const;
  const files = {
    "AGENTS.md": ["Lint first."],
    "memory-bank/brief.md": ["A shop."],
    "memory/2026-01-01.md": [],
    "memory/2026-02-01.md": [{ title: "Pool", text: "Twenty." }, { title: "Cache", text: "Warm." }],
    "memory/MEMORY.md": ["- Use **pnpm**."],
    "memory/knowledge_base/decisions/forgotten.md": [],
    "memory/knowledge_base/inbox/cents.md": ["Prices are in cents."],
    "memory/knowledge_base/tech_history/pool.md": [stale],
  };
  expect(await outline(topNodes([holding(files, {}, { staleNotes: [hit(stale)] })]))).toBe(`
Knowledge
  Stale notes (1)
    Keep the pool small. (pool.js is gone.) [confirm]
  Inbox (1)
    Prices are in cents. [inbox]
  MEMORY.md
    Use pnpm.
  Tech history (1)
    Keep the pool small. (stale) [confirm]
  Daily notes (2)
    2026-02-01.md
      Pool (Twenty.)
      Cache (Warm.)
    2026-01-01.md
  memory-bank (1)
    brief.md
  AGENTS.md`);
});

test("lists digests, fixes and sessions, and every raw record", async () => {
  const [digest, record] = ["memory/digest/by_session/a.md", "memory/raw/user/a.md"];
  const fix = { id: "f", command: "make", error: "E: no pool\nat x", files: ["pool.js"], steps: [], time: "2026-03-05T10:00", source: `${record}:7` };
  const session = { id: "s", agents: ["user"], start: "2026-03-05T10:00", topic: "Get `make` to pass.", status: "done", commands: 2, failures: 1, fixes: 1, files: 0, digest, records: [record, "memory/raw/user/a.jsonl"], manifest: "m.yaml" };
  const files = { [digest]: [], "memory/digest/timeline.md": [], [record]: [], "memory/raw/loose.md": [] };
  const nodes = topNodes([holding(files, {}, { fixes: { fixes: [fix], total: 1 }, sessions: { sessions: [session], total: 1 } })]);
  expect(await outline(nodes)).toBe(`
Lessons [playbook]
  No lessons yet
Digests
  By session (1)
    a.md
  timeline.md
Proven fixes
  E: no pool (pool.js · 2026-03-05) [fix]
Recent sessions
  Get make to pass. (done · user · 2026-03-05 10:00 · 2 commands, 1 failure, 1 fix) [session]
    Digest
    Manifest
    Record (a.md)
    Tool calls (a.jsonl)
  All raw records (2)
    user (1)
      a.md
    loose.md`);
  expect((await nodes[2].children!())[0].opens).toEqual({ path: record, line: 7 });
});

test("a clone with shared lessons and no records has the Lessons section", () => {
  const files = { "memory/knowledge_base/conventions/b.md": ["x"] };
  expect([1, 0].map((lessonNotes) => topNodes([holding(files, { lessonNotes })]).some(({ label }) => label === "Lessons"))).toEqual([true, false]);
});

test("lessons are listed by kind and only once, and retired notes not at all", async () => {
  const lesson = (id: string, kind: string, path: string, more = {}) => ({ id, kind, path: `memory/knowledge_base/${path}`, text: `Use \`${id}\`.`, origin: "agent", state: "live", ...more });
  const lessons = [lesson("a", "conventions", "inbox/a.md", { stale: true, kept: true }), lesson("b", "conventions", "conventions/b.md", { shared: true }), lesson("c", "dead_ends", "inbox/c.md")];
  const retired = "memory/knowledge_base/inbox/retired/d.md";
  const files = { ...Object.fromEntries(lessons.map(({ path }) => [path, ["x"]])), [retired]: ["Old."], "memory/knowledge_base/inbox/e.md": ["By an agent."], "memory/raw/a.md": [] };
  const [section, , knowledge] = topNodes([holding(files, {}, { lessons, staleNotes: [hit({ path: lessons[0].path }), hit({ path: retired, retired: true })] })]);
  expect(await outline([section, knowledge])).toBe(`
Lessons [playbook]
  Rules (2)
    Use a. (stale · kept) [keepLesson] [shareLesson]
    Use b. (shared)
  Dead ends (1)
    Use c. [keepLesson] [shareLesson]
Knowledge
  Inbox (1)
    By an agent. [inbox]`);
});

test("a session with no topic says its agent and time once", async () => {
  const session = { id: "s", agents: ["codex"], start: "2026-03-05T10:00", topic: "", commands: 2, records: [] };
  const nodes = topNodes([holding({ "memory/raw/a.md": [] }, {}, { sessions: { sessions: [session], total: 1 } })]);
  expect(await outline(nodes)).toContain("Session of codex, 2026-03-05 10:00 (2 commands)");
});

test("offers learning only while it is off, and counts the sessions again only for a new record", async () => {
  const shop = holding({ "memory/raw/a.md": [] }, {}, { backlog: { sessions: 3, batches: 1, tokens: 900 } });
  const shown = (): Promise<string> => outline(topNodes([{ ...shop, status: structuredClone(shop.status) }]).slice(0, 1));
  const counts = (): number => shop.asked.filter((method) => method === "backlog").length;
  expect([await shown(), await shown()][1]).toContain("Learn from 3 sessions… -> memory.learn");
  expect(counts()).toBe(1);
  shop.status.layers.raw.files++;
  await shown();
  shop.settings = { ...shop.settings, "llm.provider": "vscode" };
  expect([await shown(), counts()]).toEqual([expect.not.stringContaining("Learn from"), 2]);
});

test("each trouble has its remedy", async () => {
  const warnings = [
    { path: "memory/big.md", message: "Too large." },
    { path: "user settings", kind: "settings", message: "Ignored." },
  ];
  const model = { name: "english", downloaded: false, embedded: 0, pending: 3, embeddedSinceOpen: 0 };
  const shop = holding({}, { mode: "keyword", reason: "Offline.", model, warnings, capture: { state: "on", sessions: [] } });
  expect(await outline(topNodes([{ ...shop, commandGap: "shell" }]))).toBe(`
Commands are not being recorded
  Use a shell with integration -> terminal.integrated.defaultProfile
Searching by keyword only
  Download the model -> memory.resumeIndexing
2 warnings
  big.md (Too large.) -> memory/big.md
  user settings (Ignored.) -> @ext:workspace-memory.workspace-memory`);
  expect(await outline(topNodes([{ ...shop, status: undefined, failure: "It crashed." }]))).toBe(`
Memory has stopped (It crashed.)
  Show the log -> memory.showLog
  Reload the window -> workbench.action.reloadWindow`);
});

test("is empty for one empty root, and names several", async () => {
  expect(topNodes([holding({})], "shell")).toEqual([]);
  expect(await outline(topNodes([holding({}, { mode: "markdown", reason: "The index is still being built." })]))).toBe("\nReading notes…");
  expect(await outline(topNodes([holding({}, { started: false }, {}, "api"), holding({}, {}, {}, "web")]))).toBe(`
api
  Start memory -> memory.start
web
  Remember something (No notes yet) -> memory.remember`);
});

test("numbered notes go by their numbers, and folders by name", async () => {
  const shop = holding({ "memory/adr.old/1-a.md": [], "memory/adr/10-c.md": [], "memory/adr/2-b.md": [], "memory/adr/9-a.md": [] });
  expect((await outline(topNodes([shop]))).split(/\n */).join()).toBe(",Knowledge,adr (3),10-c.md,9-a.md,2-b.md,adr.old (1),1-a.md");
});

test("a long list becomes ranges, and reads no file until one unfolds", async () => {
  const shop = holding(Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`memory/pages/p${100 + at}.md`, ["Text."]])));
  expect(await outline(topNodes([shop]), 3)).toBe(`
Knowledge
  pages (250)
    p100 – p199 (100)
    p200 – p299 (100)
    p300 – p349 (50)`);
  expect(shop.asked).toEqual(["files", "staleNotes"]);
});

test.each([
  ["- [ ] Fix \\[a\\] in `a\\_b` ([x](../a.md#L1), [line 4](../a.md#L4))", "Fix [a] in a\\_b", false],
  ["1. [X] Ship (see [the plan](plan.md)) (2026-03-01 09:00, record removed)", "Ship (see the plan)", true],
  ["- [ ] One\n- [x] Two", "One [x] Two", undefined],
])("reads %j", (text, words, done) => {
  expect([readable(text), isDone(text)]).toEqual([words, done]);
});

test.each([
  ["digest", "- Done. (2026-02-11 14:05, record removed, line 15, record removed)", "Done."],
  ["digest", "- Done. ([failure](../raw/a.md#L3), proof, record removed)", "Done."],
  ["insights", "- It is 30 ([pool.md](../pool.md#L3))", "It is 30"],
  ["note", "It is 30 ([code](../src/pool.ts#L12))", "It is 30 ([code](../src/pool.ts#L12))"],
  ["note", "Fixed (the row was stale, record removed)", "Fixed (the row was stale, record removed)"],
])("offers to correct the %s %j without our citations", (layer, text, words) => {
  expect(oneLineOf({ layer, text })).toBe(words);
});

test.each([
  ["The cache lasts 30 minutes.", "The cache lasts 45 minutes.", "30 ↔ 45: The cache lasts … minutes."],
  ["The queue is not durable.", "The queue is durable.", "not durable ↔ durable: The queue is …"],
  ["Use npm.", "We moved to pnpm.", "Use npm. ↔ We moved to pnpm."],
])("contrasts “%s” with “%s”", (one, other, expected) => {
  expect(contrast(one, other)).toBe(expected);
});

test("a change redraws only what differs, and lists only what is unfolded", async () => {
  const lists: Record<string, string[]> = { a: ["one", "one"], b: ["two"] };
  const [listed, redrawn] = [[] as string[], [] as unknown[]];
  const children = (key: string) => (): TreeNode[] => (listed.push(key), lists[key].map((label) => ({ root: null, key: label[0], label })));
  const tree = new LiveTree(
    () => Object.keys(lists).map((key) => ({ root: null, key, label: key, children: children(key) })),
    (rows?: TreeRow[]) => redrawn.push(rows?.map(({ node }) => node.label)),
  );
  const step = async (change: () => Promise<void>): Promise<unknown> => {
    listed.length = redrawn.length = 0;
    await change();
    return { listed, redrawn };
  };
  const [a, b] = await tree.children();
  expect(new Set((await tree.children(a)).map(({ id }) => id)).size).toBe(2);
  expect(await step(() => tree.update())).toEqual({ listed: ["a"], redrawn: [] });
  lists.a = ["one", "only"];
  expect(await step(() => tree.update())).toEqual({ listed: ["a"], redrawn: [["only"]] });
  await tree.setFolded(a, true);
  lists.a = [];
  expect(await step(() => tree.update())).toEqual({ listed: [], redrawn: [] });
  expect(await step(() => tree.setFolded(a, false))).toEqual({ listed: ["a"], redrawn: [["a"]] });
  delete lists.b;
  expect((await tree.children(b))[0].node.label).toBe("Could not be listed");
});

test("a change that comes while a list is first loading is not lost", async () => {
  let answer = (): void => {};
  let label = "old";
  const slow = new Promise<void>((resolve) => (answer = resolve));
  const children = async (): Promise<TreeNode[]> => {
    const nodes = [{ root: null, key: label, label }];
    await slow;
    return nodes;
  };
  const tree = new LiveTree(() => [{ root: null, key: "a", label: "a", children }], () => {});
  const [a] = await tree.children();
  const loading = tree.children(a);
  label = "new";
  await tree.update();
  answer();
  await loading;
  await expect.poll(async () => (await tree.children(a))[0].node.label).toBe("new");
});
