import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Layout } from "../../src/engine/store/layout";
import { Ledger } from "../../src/engine/store/ledger";
import { EngineHost } from "../../src/vscode/host/engine-host";
import { bundleProgram } from "../support/bundle";
import { CLI, workspace } from "../support/workspace";
import { connect } from "../tools/client";

const PATIENTLY = { timeout: 120_000, interval: 500 };

/** What the extension holds for a folder: an engine process of its own, which watches. */
function openWindow(root) {
  const host = new EngineHost(dirname(CLI), { info() {}, error() {} }, { ask: () => Promise.reject(new Error("No model.")), apiKey: async () => undefined });
  const memory = host.open({ workspace: root, watch: true, settings: { user: { embeddingModel: "none" }, workspace: {} } }, () => {});
  onTestFinished(() => memory.close().finally(() => host.dispose()));
  return memory;
}

test("two windows, the MCP server and the command line each add 200 notes at once, and each finds all 800 once", { timeout: 900_000 }, async () => {
  const place = workspace();
  const windows = [openWindow(place.root), openWindow(place.root)];
  const { call } = await connect(place.root);
  const command = async (text) => {
    const child = place.start(["remember", text]);
    const [stderr, [status]] = await Promise.all([textOf(child.stderr), once(child, "close")]);
    expect(status, stderr).toBe(0);
  };
  const doors = [...windows.map((memory) => (text) => memory.call("remember", { text })), (text) => call("remember", { text }), command];

  // In rounds, or the other three would be done while the command line had barely begun.
  const written = [];
  for (let round = 0; round < 50; round++) {
    const notes = doors.flatMap((add, door) => [0, 1, 2, 3].map((at) => ({ add, text: `zebra door${door} note${round * 4 + at}` })));
    await Promise.all(notes.map(({ add, text }) => add(text)));
    written.push(...notes.map(({ text }) => text));
  }

  const { hits } = place.json(["search", "zebra", "--limit", "1000"]);
  expect(hits.map(({ text }) => text).sort()).toEqual(written.sort());
  const idsOf = (result) => result.hits.map(({ id }) => id).sort();
  expect(new Set(idsOf({ hits })).size).toBe(800);
  // A window answers with what it has while it catches up.
  for (const memory of windows) {
    await expect.poll(async () => idsOf(await memory.call("search", { query: "zebra", limit: 1000 })), PATIENTLY).toEqual(idsOf({ hits }));
  }
  await expect.poll(() => call("search", { query: "door3 note199" }), PATIENTLY).toContain("zebra door3 note199");
  expect(place.json(["status"]).warnings).toEqual([]);
});

test("no decision is lost, and none comes back, while other processes rewrite the ledger", async () => {
  const [{ root }, names] = [workspace(), ["a", "b", "c"]];
  const program = await bundleProgram(join(import.meta.dirname, "ledger-writer.ts"));
  const writers = names.map((name) => spawn(process.execPath, [program, root, name, "60"]));
  await Promise.all(writers.map(({ stdout }) => once(stdout, "data")));
  for (const { stdin } of writers) stdin.end();
  expect(await Promise.all(writers.map((writer) => once(writer, "exit")))).toEqual(names.map(() => [0, null]));
  const ledger = new Ledger(new Layout(root, "memory"), (text) => text);
  const expected = names.flatMap((name) => Array.from({ length: 60 }, (_, at) => `${name}-${at}`));
  expect([ledger.decisions().map(({ id }) => id).sort(), ledger.warnings]).toEqual([expected.sort(), []]);
});
