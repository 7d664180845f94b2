import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { MemoryEvent } from "../../src/api/events";
import { openMemory } from "../../src/engine/memory";
import { HookManager } from "../../src/vscode/hooks/hook-manager";
import type { RemoteMemory } from "../../src/vscode/host/engine-host";

const message: MemoryEvent = { type: "message", role: "user", text: "Fix the importer." };

async function hooked() {
  const folder = mkdtempSync(join(tmpdir(), "memory-hooks-"));
  vi.stubEnv("MEMORY_CONFIG_DIR", join(folder, "config"));
  const memory = await openMemory({ workspace: folder, runtimeDir: resolve("dist"), settings: { user: { embeddingModel: "none", enableSummaries: false }, workspace: {} } });
  onTestFinished(() => memory.close().then(() => rmSync(folder, { recursive: true, force: true })));
  await memory.setRecording("agree");
  const remote = { call: (method, ...args) => (memory[method] as (...given: unknown[]) => unknown)(...args) } as RemoteMemory;
  const [failures, seen]: [unknown[], MemoryEvent[]] = [[], []];
  const hooks = new HookManager(async () => remote, (error) => failures.push(error));
  const listen = () => hooks.register({ onMessageReceived: (event) => seen.push(event), onToolExecuted: (event) => seen.push(event), onSessionEnd: (event) => seen.push(event) });
  return { memory, hooks, listen, seen, failures, folder, emit: (...events: MemoryEvent[]) => hooks.emit(folder, events) };
}

test("a hook that throws, rejects, hangs or meddles harms neither recording nor the next hook", async () => {
  const { hooks, listen, emit, seen, failures } = await hooked();
  const faults = [() => JSON.parse("{"), () => Promise.reject(new Error("No.")), () => new Promise(() => {}), (event: object) => Object.assign(event, { text: "" })];
  for (const onMessageReceived of faults) hooks.register({ onMessageReceived });
  listen();
  expect(await emit(message)).toMatchObject({ recorded: 1 });
  expect(seen).toEqual([message]);
  expect(failures).toHaveLength(2);
});

test("hooks are told when recording fails", async () => {
  const { memory, listen, emit, seen } = await hooked();
  vi.spyOn(memory, "observe").mockRejectedValue(new Error("The disk is full."));
  listen();
  await expect(emit(message)).rejects.toThrow("full");
  expect(seen).toEqual([message]);
});

test("hooks get masked text, no private command or excluded file, and nothing during a pause", async () => {
  const { memory, listen, emit, seen } = await hooked();
  const password = "Zk4".repeat(5);
  listen();
  await emit({ type: "tool", tool: "connect", input: { password } }, { type: "exec", command: " make private" }, { type: "write_file", path: ".env", after: "MODE=live" });
  await memory.setRecording("pause");
  await emit(message, { type: "session_end" });
  expect(seen).toEqual([{ type: "tool", tool: "connect", input: expect.not.stringContaining(password) }]);
});

test("the end of a session is told once, whether it was asked for or came by idling", async () => {
  const { hooks, folder, listen, emit, seen } = await hooked();
  const ends = () => seen.flatMap((event) => (event.type === "session_end" ? event.session : []));
  listen();
  await emit({ ...message, session: "asked" });
  await emit({ type: "session_end", session: "asked" });
  await emit({ ...message, session: "brief" }, { type: "session_end", session: "brief" });
  await emit({ ...message, session: "idle" });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  hooks.look(folder);
  hooks.look(folder);
  await emit();
  expect(ends()).toEqual(["asked", "brief", "idle"]);
});

test("hooks get a long command, input, output and diff whole", async () => {
  const { listen, emit, seen } = await hooked();
  const lines = Array.from({ length: 300 }, (_, at) => `case number ${at} is fine`).join("\n");
  const events: MemoryEvent[] = [
    { type: "exec", command: "cd /srv/shop && npm test", exitCode: 0, output: lines },
    { type: "tool", tool: "lint", input: JSON.stringify({ lines }), output: lines },
    { type: "edit_file", path: "a.ts", diff: `@@ -1 +1 @@\n${lines.replace(/^/gm, "+")}` },
  ];
  listen();
  await emit(...events);
  expect(seen).toEqual(events);
});

test("hooks get no output and no line that the record withholds", async () => {
  const { memory, listen, emit, seen } = await hooked();
  listen();
  await emit({ type: "exec", command: "cat .env", exitCode: 0, output: "MODE=live" }, { type: "edit_file", path: "a.ts", before: "one\n", after: "two\n" });
  expect(seen).toMatchObject([{ command: "cat .env", output: "" }, { after: "two\n" }]);
  await memory.erase({ matching: "kestrel", confirmed: true });
  await emit({ type: "edit_file", path: "a.ts", before: "two\n", after: "two\nconst client = 'kestrel';\n" });
  expect(seen[2]).toEqual({ type: "edit_file", path: "a.ts", diff: expect.stringContaining("const client") });
  expect(JSON.stringify(seen)).not.toContain("kestrel");
});
