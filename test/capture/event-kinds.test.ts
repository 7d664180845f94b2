import { expect, test } from "vitest";
import type { Entry } from "../../src/api/entry";
import type { EventType } from "../../src/api/events";
import type { CondensedEvent } from "../../src/engine/records/event-kinds";
import { formatEvent, parseSection, unlikeAnEvent } from "../../src/engine/records/record-format";
import { parseNote } from "../../src/engine/store/parse-note";

const TIME = new Date("2026-02-11T10:00:00Z");
const SAMPLES: Record<EventType, [CondensedEvent, Partial<Entry>]> = {
  exec: [{ type: "exec", command: "npm test", cwd: "api", exitCode: 1, verdict: "failed", output: "No pool" }, { role: "action", verdict: "failed" }],
  file: [{ type: "file", change: "renamed", path: "b.ts", from: "a.ts", diff: "" }, { role: "action" }],
  bulk: [{ type: "bulk", count: 90, folders: ["src"] }, { role: "action" }],
  todo: [{ type: "todo", text: "[ ] Add a retry\n[x] Raise the pool" }, { role: "action" }],
  summary: [{ type: "summary", text: "The pool is raised." }, { role: "turn" }],
  git: [{ type: "git", operation: "commit", commit: "0a1b2c3", message: "Raise the pool", files: "a.ts\nb.ts", count: 2 }, { role: "action" }],
  tool: [{ type: "tool", tool: "fetch", input: "{}", output: "404", failed: true }, { role: "action" }],
  message: [{ type: "message", role: "assistant", text: "It is 20.", recalled: true }, { role: "echo", speaker: "assistant" }],
};

test.each(Object.values(SAMPLES))("%j reads back, and its entry knows what it is", (event, facts) => {
  const [, heading, ...body] = formatEvent(event, TIME).split("\n");
  expect(parseSection(formatEvent(event, TIME))).toEqual({ ...event, time: TIME.getTime() });
  const entryIn = (path: string) => parseNote({ path, lines: [heading, ...body], mtime: 0 }).entries[0];
  expect(entryIn("memory/raw/user/a.md")).toMatchObject({ event: event.type, ...facts });
  expect(entryIn("memory/notes.md").event).toBeUndefined();
});

test("a line of an imported note is kept as its stored hash knows it", () => {
  expect(unlikeAnEvent("- Deploy key rotated · 2026-02-11")).toBe("- Deploy key rotated, 2026-02-11");
});

test("a heading that a person wrote is an event neither to the index nor to the archivist", () => {
  const lines = ["## Command failed", "", "```sh", "npm test", "```"];
  expect(parseSection(lines.join("\n"))).toBeUndefined();
  expect(parseNote({ path: "memory/raw/user/a.md", lines, mtime: 0 }).entries[0].event).toBeUndefined();
});
