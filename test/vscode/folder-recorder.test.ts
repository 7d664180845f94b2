import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import type { MemoryEvent } from "../../src/api/events";
import { openMemory } from "../../src/engine/memory";
import { isOwnWrite } from "../../src/vscode/capture/files/own-writes";
import { FolderRecorder } from "../../src/vscode/capture/folder-recorder";

/** File times are coarser than the clock, so steps whose order matters are kept apart. */
const tick = (): Promise<void> => sleep(20);

function recorded(folder: string): string {
  const raw = join(folder, "memory/raw/user");
  return readdirSync(raw).map((name) => readFileSync(join(raw, name), "utf8")).join("\n");
}

async function recording(files: Record<string, string>, answer: "agree" | "decline" = "agree") {
  const scratch = mkdtempSync(join(tmpdir(), "memory-recorder-"));
  const folder = join(scratch, "workspace");
  vi.stubEnv("MEMORY_CONFIG_DIR", join(scratch, "config"));
  const put = (path: string, text: string): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  for (const [path, text] of Object.entries({ ".gitignore": "dist/\n", ...files })) put(path, text);
  const memory = await openMemory({ workspace: folder, runtimeDir: resolve("dist"), settings: { user: { embeddingModel: "none" }, workspace: {} } });
  onTestFinished(() => memory.close().then(() => rmSync(scratch, { recursive: true, force: true })));
  await memory.setRecording(answer);

  const [events, asked, unsaved]: [MemoryEvent[], string[], [string, string][]] = [[], [], []];
  const recorder = new FolderRecorder({
    folder,
    recordable: (paths) => (asked.push(...paths), memory.recordable(paths)),
    rewrittenByGit: (changed) => memory.rewrittenByGit(changed),
    state: async () => (await memory.status()).capture.state,
    unsaved: () => unsaved,
    withhold: (texts) => memory.withholdUnsaved(texts),
    emit: (batch) => (events.push(...batch), memory.observe(batch)),
    onFailure: (error) => expect.unreachable(String(error)),
  });
  await recorder.look();
  await tick();
  const write = (path: string, text: string, created = false): void => {
    put(path, text);
    recorder.touch(path, { created });
  };
  const sent = async (): Promise<MemoryEvent[]> => recorder.flush().then(() => events.splice(0));
  return { folder, memory, recorder, write, sent, asked, unsaved };
}

test("looks at no file without a yes", async () => {
  const { write, sent, asked } = await recording({ "a.js": "one\n" }, "decline");
  write("a.js", "two\n");
  expect([await sent(), asked]).toEqual([[], []]);
});

test("merges a burst, and takes the watcher's echo for nothing new", async () => {
  const { recorder, write, sent } = await recording({ "a.js": "one\n" });
  write("a.js", "two\n");
  // Saving by way of a temporary file looks like a creation.
  write("a.js", "three\n", true);
  expect(await sent()).toMatchObject([{ type: "edit_file", path: "a.js", before: "one\n", after: "three\n" }]);
  recorder.touch("a.js");
  expect(await sent()).toEqual([]);
});

test("puts a command after the edits before it, and before its own", async () => {
  const { recorder, write, sent } = await recording({ "a.js": "one\n", "b.js": "one\n" });
  write("a.js", "two\n");
  await tick();
  const startedAt = Date.now();
  await tick();
  write("b.js", "two\n");
  await recorder.add({ type: "exec", command: "make format", exitCode: 0 }, startedAt);
  expect(await sent()).toMatchObject([{ path: "a.js" }, { command: "make format" }, { path: "b.js" }]);
});

test("sends no text of a large file or of what a link leads to", async () => {
  const { folder, recorder, write, sent } = await recording({ "big.txt": "x\n".repeat(200_000), ".env": "MODE=live\n" });
  write("big.txt", "y\n".repeat(200_000));
  await tick();
  symlinkSync(join(folder, ".env"), join(folder, "link.txt"));
  recorder.touch("link.txt", { created: true });
  expect(await sent()).toEqual([
    { type: "edit_file", path: "big.txt", time: expect.any(String) },
    { type: "write_file", path: "link.txt", time: expect.any(String) },
  ]);
});

test("follows a moved folder, and ignores the removal of an ignored one", async () => {
  const { folder, recorder, sent } = await recording({ "lib/a.js": "one\n", "dist/a.js": "built\n" });
  renameSync(join(folder, "lib"), join(folder, "src"));
  rmSync(join(folder, "dist"), { recursive: true });
  for (const path of ["lib", "dist", "src"]) recorder.touch(path, { created: path === "src" });
  expect(await sent()).toMatchObject([{ type: "rename_file", from: "lib/a.js", path: "src/a.js" }]);
});

test("makes many changes one, and diffs against the result afterwards", async () => {
  const { write, sent } = await recording({});
  for (let at = 0; at < 30; at++) write(`pages/${at}.js`, "checked out\n", true);
  expect(await sent()).toMatchObject([{ type: "bulk_change", count: 30 }]);
  write("pages/3.js", "edited\n");
  expect(await sent()).toMatchObject([{ before: "checked out\n", after: "edited\n" }]);
});

test("reports a change made between a yes and the first look", async () => {
  const { memory, write, sent } = await recording({ "a.js": "one\n" }, "decline");
  await memory.setRecording("agree");
  await tick();
  write("a.js", "two\n");
  expect(await sent()).toMatchObject([{ type: "edit_file", path: "a.js" }]);
});

test("lets nothing out of a pause that began and ended between two looks", async () => {
  const { folder, memory, recorder, write, sent, unsaved } = await recording({ "a.js": "one\n", "b.js": "one\n" });
  await memory.setRecording("pause");
  const startedAt = Date.now();
  write("a.js", "one\nprivate on disk\n");
  unsaved.push(["b.js", "one\nprivate in the editor\n"]);
  await tick();
  await memory.setRecording("resume");
  await recorder.add({ type: "exec", command: "echo private", exitCode: 0 }, startedAt);
  expect(await sent()).toEqual([]);

  await tick();
  write("a.js", "two\n");
  write("b.js", "two\nprivate in the editor\n");
  const events = await sent();
  expect(events).toMatchObject([{ after: "two\n" }, { after: expect.stringContaining("two\n") }]);
  expect(recorded(folder)).toMatch(/a\.js[^]*\+two[^]*b\.js[^]*\+two/);
  expect(recorded(folder)).not.toContain("private");
});

test("keeps out unsaved text of a window that is gone before the pause ends", async () => {
  const { folder, memory, recorder, unsaved } = await recording({ "a.js": "one\n" });
  await memory.setRecording("pause");
  unsaved.push(["a.js", "one\nprivate in the editor\n"], ["", "private and untitled"]);
  await recorder.flush();
  await memory.setRecording("resume");
  await memory.observe([{ type: "write_file", path: "b.js", after: "private in the editor\nprivate and untitled\npublic line\n" }]);
  expect(recorded(folder)).toContain("+public line");
  expect(recorded(folder)).not.toContain("private");
});

test("a setting that one of our commands writes is no edit of the person's", async () => {
  const isOurs = (after: object) => isOwnWrite(".", { type: "edit_file", path: ".vscode/settings.json", before: "{}", after: JSON.stringify(after) });
  expect([await isOurs({ "memory.include": ["docs"] }), await isOurs({ "memory.enabled": false })]).toEqual([true, false]);
});
