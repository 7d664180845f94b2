import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { Layout } from "../../src/engine/store/layout";
import { Ledger } from "../../src/engine/store/ledger";
import { bundleProgram } from "../support/bundle";
import { workspace } from "../support/workspace";
import { connect } from "../tools/client";

test("two windows, the MCP server and a one-off process each add 200 notes at once, and all 800 are found once", { timeout: 600_000 }, async () => {
  const place = workspace();
  const writer = await bundleProgram(join(import.meta.dirname, "writer.ts"));
  const { call } = await connect(place.root);
  const asAgent = async () => {
    for (let at = 0; at < 200; at++) await call("remember", { text: `zebra agent ${at}` });
  };
  await Promise.all([asAgent(), ...[true, true, false].map((watch, at) => promisify(execFile)(process.execPath, [writer, place.root, `w${at}`, "200", String(watch)]))]);
  const { hits } = place.json(["search", "zebra", "--limit", "1000"]);
  expect([hits.length, new Set(hits.map(({ text }) => text)).size, new Set(hits.map(({ id }) => id)).size]).toEqual([800, 800, 800]);
  expect(place.json(["status"]).warnings).toEqual([]);
});

test("no decision is lost, and none comes back, while other processes rewrite the ledger", async () => {
  const [{ root }, names] = [workspace(), ["a", "b", "c"]];
  const program = await bundleProgram(join(import.meta.dirname, "ledger-writer.ts"));
  const writers = names.map((name) => spawn(process.execPath, [program, root, name, "60"]));
  await Promise.all(writers.map(({ stdout }) => once(stdout, "data")));
  for (const { stdin } of writers) stdin.end();
  expect(await Promise.all(writers.map((writer) => once(writer, "exit")))).toEqual(names.map(() => [0, null]));
  const ledger = new Ledger(new Layout(root, "memory"));
  const expected = names.flatMap((name) => Array.from({ length: 60 }, (_, at) => `${name}-${at}`));
  expect([ledger.decisions().map(({ id }) => id).sort(), ledger.warnings]).toEqual([expected.sort(), []]);
});
