import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, it } from "vitest";
import { QUICK_MODEL, RUNTIME_DIR, cachedModel, childrenOf, copyOfModel, modelProcesses, openEmbedder, temporaryFolder } from "./fixtures";

const PATIENCE = { timeout: 20_000, interval: 100 };
const failure = (message: RegExp): object => ({ code: "model", message: expect.stringMatching(message) });

function buildHost(): string {
  const outfile = join(temporaryFolder(), "host.mjs");
  buildSync({ entryPoints: ["test/models/host.ts"], outfile, bundle: true, format: "esm", platform: "node", external: ["./hub-client"] });
  return outfile;
}

beforeAll(() => cachedModel(QUICK_MODEL).then(() => {}));

describe.skipIf(process.platform === "win32")("the model process", () => {
  it("outlives none of 20 hard-killed hosts", async () => {
    const script = buildHost();
    const children: number[] = [];
    for (let round = 0; round < 20; round++) {
      const host = spawn(process.execPath, [script, QUICK_MODEL, RUNTIME_DIR, round % 2 ? "busy" : "loading"]);
      await once(host.stdout, "data");
      await expect.poll(() => childrenOf(host.pid), PATIENCE).toHaveLength(1);
      children.push(...childrenOf(host.pid));
      host.kill("SIGKILL");
    }
    await expect.poll(() => modelProcesses().filter(({ pid }) => children.includes(pid)), PATIENCE).toEqual([]);
  });

  it("is replaced after a crash, and the interrupted call is answered", async () => {
    const embedder = openEmbedder();
    await embedder.embed(["start"], "query");
    const [crashed] = childrenOf(process.pid);
    // Or it might answer before the kill arrives.
    process.kill(crashed, "SIGSTOP");
    const interrupted = embedder.embed(["one", "two"], "passage");
    process.kill(crashed, "SIGKILL");
    expect(await interrupted).toHaveLength(2);
    expect(childrenOf(process.pid).map((pid) => pid === crashed)).toEqual([false]);
  });

  it("ends when idle and comes back when needed", async () => {
    const embedder = openEmbedder({ idleMs: 100 });
    expect(embedder.isLoaded()).toBe(false);
    const before = await embedder.embed(["idle"], "query");
    expect(embedder.isLoaded()).toBe(true);
    await expect.poll(() => childrenOf(process.pid), PATIENCE).toEqual([]);
    expect(embedder.isLoaded()).toBe(false);
    expect(await embedder.embed(["idle"], "query")).toEqual(before);
  });
});

describe("a host", () => {
  it.each([
    ["idle", ["ready"]],
    ["closing", ["cancelled", "ready"]],
  ])("exits by itself when %s", async (behaviour, lines) => {
    const { stdout } = await promisify(execFile)(process.execPath, [buildHost(), QUICK_MODEL, RUNTIME_DIR, behaviour]);
    expect(stdout.trim().split("\n").sort()).toEqual(lines);
  });
});

describe("a clear error comes from", () => {
  it("a missing native binding", async () => {
    const runtimeDir = temporaryFolder();
    cpSync(RUNTIME_DIR, runtimeDir, { recursive: true, filter: (path) => path !== join(RUNTIME_DIR, "onnxruntime") });
    writeFileSync(join(runtimeDir, "package.json"), '{"type": "module"}');
    await expect(openEmbedder({ runtimeDir }).embed(["a"], "query")).rejects.toMatchObject(failure(/ONNX runtime could not be loaded.*reinstall/));
  });

  it("a missing model process", async () => {
    await expect(openEmbedder({ runtimeDir: temporaryFolder() }).embed(["a"], "query")).rejects.toMatchObject(failure(/model-process.js stopped.*reinstall/));
  });

  it("a truncated model", async () => {
    const { embedder, directory } = copyOfModel(QUICK_MODEL);
    truncateSync(join(directory, "model.onnx"), 1_000_000);
    expect(embedder.state()).not.toBe("ready");
    await expect(embedder.embed(["a"], "query")).rejects.toMatchObject(failure(/damaged.*memory index/));
  });

  it("an overwritten model, until it is whole again", async () => {
    const { embedder, directory } = copyOfModel(QUICK_MODEL);
    const path = join(directory, "model.onnx");
    const whole = readFileSync(path);
    writeFileSync(path, Buffer.alloc(whole.length, 0xff));
    await expect(embedder.embed(["a"], "query")).rejects.toMatchObject(failure(/could not be loaded.*memory index/));
    writeFileSync(path, whole);
    expect(await embedder.embed(["a"], "query")).toHaveLength(1);
  });
});
