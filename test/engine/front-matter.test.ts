import { expect, test } from "vitest";
import { readAnchors } from "../../src/engine/anchors/written-anchors";
import { parseNote } from "../../src/engine/store/parse-note";
import { workspace } from "../support/workspace";

const yaml = (...lines) => `---\n${lines.join("\n")}\n---`;
const local = (...parts) => new Date(2024, 2, 5, ...parts).toISOString();
const UNDATED = { undated: true };

const WRITTEN = [
  ["Obsidian", yaml("aliases:", "tags:", "  - db/pool", "cssclasses: []", 'related: "[[Limits]]"', "created: 2024-03-05T14:30"), { tags: ["db/pool"], timestamp: local(14, 30) }],
  ["Obsidian, with bare links", yaml("up: [[Home]], [[Index]]", 'tags: ["db", pool]', "date: [[2024-03-05]]", "author:", "  name: Someone"), { title: "", tags: ["db", "pool"], timestamp: local() }],
  ["Obsidian's linter", yaml("date created: Tuesday, March 5th 2024, 2:30:00 pm", "date modified: Friday, March 8th 2024, 9:00:00 am"), { timestamp: local(14, 30) }],
  ["Obsidian in German", yaml("created: Dienstag, 5. März 2024"), UNDATED],
  ["a Zettelkasten", yaml("id: 202403051430", "created: 202403051430"), { timestamp: local(14, 30) }],
  ["Templater", yaml("title: <% tp.file.title %>", 'created: <% tp.date.now("YYYY-MM-DD HH:mm") %>', "<%* if (draft) { %>", "tags:", "<%* } %>"), { title: "", ...UNDATED }],
  ["Obsidian's templates", yaml('title: "{{title}}"', "date: {{date:YYYY-MM-DD}} {{time}}"), { title: "", ...UNDATED }],
  ["Foam's templates", yaml("title: $FOAM_TITLE", "date: ${FOAM_DATE_YEAR}-${FOAM_DATE_MONTH}", "foam_template:", "  name: Daily"), { title: "", ...UNDATED }],
  ["Jekyll", yaml("layout: post", 'title:  "Pools"', "date:   2024-03-05 14:30:00 +0100", "categories: db", "published: true"), { title: "Pools", tags: ["db"], timestamp: "2024-03-05T13:30:00.000Z" }],
  ["Hugo", "+++\ntitle = 'Pools'\ndate = 2024-03-05T14:30:00+01:00\ndraft = false\ntags = [\n  'db',\n]\n[params]\n  author = 'Someone'\n+++", { title: "Pools", tags: ["db"], timestamp: "2024-03-05T13:30:00.000Z" }],
  ["Hugo's archetypes", "+++\ntitle = {{ .Name }}\ndate = {{ .Date }}\n+++", { title: "", ...UNDATED }],
  ["Hugo, with no date", yaml("date: 0001-01-01T00:00:00Z"), {}],
  ["Zola", '+++\ntitle = "Pools"\ndate = 2024-03-05\n[taxonomies]\ntags = ["db"]\n+++', { title: "Pools", tags: ["db"], timestamp: local() }],
  ["Astro", yaml("title: 'Pools'", "pubDate: 'Mar 05 2024'"), { title: "Pools", timestamp: local() }],
  ["Docusaurus", yaml("id: datastream", "title: Pools", "sidebar_position: 2", "tags: [db]", "last_update:", "  date: 3/5/2024"), { title: "Pools", tags: ["db"] }],
  ["Logseq", "title:: Pools\ntags:: [[db]], limits\ndate:: [[Mar 5th, 2024]]", { title: "Pools", tags: ["db", "limits"], timestamp: local() }],
  ["Dendron", yaml("id: 8x1kq0z7w2m4n6p9r3t5v7y", "title: Pools", "desc: ''", "updated: 1709700000000", "created: 1709649000000"), { title: "Pools", timestamp: "2024-03-05T14:30:00.000Z" }],
  ["Joplin", yaml("title: Pools", "updated: 2024-03-08 09:00:00Z", "created: 2024-03-05 14:30:00Z", "latitude: 0.00000000", "completed?: no"), { title: "Pools", timestamp: "2024-03-05T14:30:00.000Z" }],
  ["MADR's template", yaml("# Optional", "status: {proposed | superseded by [ADR-0005](0005-example.md)}", "date: {YYYY-MM-DD of the last update}"), UNDATED],
  ["MADR", yaml("status: superseded by [ADR-0005](0005-example.md)", "date: 2024-03-05", "supersedes: ADR-0001"), { timestamp: local() }],
  ["Cursor", yaml("description: ", "globs: **/*.ts,*.tsx", "alwaysApply: false"), {}],
  ["a Claude skill", yaml("name: pools", "description: Use when: a pool stalls", "argument-hint: [name] [size]", "allowed-tools: Bash(git add:*), Read"), { title: "pools" }],
  ["Claude's memory", yaml("name: Pools", 'description: "Small" pools: why', "metadata:", "  type: project", "  modified: 2024-03-05"), { title: "Pools", timestamp: local() }],
  ["Basic Memory", yaml("title: Pools", "type: note", "permalink: notes/pools", "tags:", "- '#db'"), { title: "Pools", tags: ["db"] }],
  ["Zotero", yaml("title: Pools: a survey", "authors: @someone", "date: 2024"), { title: "Pools: a survey", ...UNDATED }],
];

test("other tools' front matter is read, and gives no warning", async () => {
  const memory = await workspace(Object.fromEntries(WRITTEN.map(([, head], at) => [`memory/n${at}.md`, `${head}\n\nRaise the limit.\n`]))).open();
  expect((await memory.status()).warnings).toEqual([]);
  for (const [at, [tool, , expected]] of WRITTEN.entries())
    expect.soft((await memory.entries(`memory/n${at}.md`)).at(-1), tool).toMatchObject({ text: expect.stringContaining("Raise the limit."), ...expected });
});

const parse = (text) => parseNote({ path: "memory/a.md", lines: text.split("\n"), mtime: 0 });

test("a note that is only properties is searched", () => {
  expect(parse(yaml("host: db-3", "owner: payments")).entries).toMatchObject([{ text: "host: db-3\nowner: payments" }]);
});

test("a date is doubted only when no other stands in", () => {
  expect(parse(yaml("date: 2024-02-31")).facts.warnings).toEqual([expect.stringMatching(/not understood/)]);
  expect(parse(yaml("date: 03/05/2024", "created: 2024-03-05")).facts).toMatchObject({ timestamp: local(), warnings: undefined });
});

test.each(["---", "---yaml", "<!-- licence -->\n---"])("anchors are read behind the fence %j", async (fence) => {
  const { file } = workspace({ "note.md": `${fence}\nanchors:\n  - file: src/pager.ts\n---\nRows count from zero.\n` });
  expect(await readAnchors(file("note.md"))).toMatchObject([{ file: "src/pager.ts" }]);
});

test("a list on one line, a fence within a fence and a link that looks like a box are read for what they are", async () => {
  const memory = await workspace({
    "memory/a.md": "---\nfiles: a.ts, b.ts\n---\n\nAn example:\n\n````md\n```c\n#include <a.h>\n```\n````\n",
    "memory/b.md": "- [X](https://x.com/acme) is our account\n",
  }).open();
  expect(await memory.entries("memory/a.md")).toMatchObject([{ files: ["a.ts", "b.ts"], tags: [] }]);
  expect((await memory.context({ query: "our account" })).text).toContain("is our account");
});
