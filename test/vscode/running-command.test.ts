import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RunningCommand, type CommandResult } from "../../src/vscode/capture/terminal/running-command";
import { OutputBuffer } from "../../src/vscode/capture/terminal/output-buffer";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start() {
  const reports: CommandResult[] = [];
  const files = { editedAt: 0 };
  const run = new RunningCommand({ startedAt: Date.now(), editedAt: () => files.editedAt, onReport: (report) => reports.push(report) });
  const print = (text: string, thenQuietMs: number): void => {
    run.add(text);
    vi.advanceTimersByTime(thenQuietMs);
  };
  return { run, print, reports, files };
}

test("a long output keeps its first and last lines, and only whole lines, however it is chunked", () => {
  const lines = Array.from({ length: 8000 }, (_, at) => `<line ${at} ${"x".repeat(at % 50)}>`);
  const text = lines.join("\r\n");
  fc.assert(
    fc.property(fc.integer({ min: 7, max: 300_000 }), (size) => {
      const buffer = new OutputBuffer();
      for (let at = 0; at < text.length; at += size) buffer.add(text.slice(at, at + size));
      const output = buffer.takeAll();
      const kept = output.split(/[\r\n]+/);
      expect(output.length).toBeLessThan(70_000);
      expect([kept[0], kept.at(-1)]).toEqual([lines[0], lines.at(-1)]);
      expect(kept.filter((line) => !/^<line \d+ x*>$/.test(line))).toEqual(["[… output left out …]"]);
    }),
    { numRuns: 20 },
  );
});

test("a line that is too long to keep is left out whole", () => {
  const buffer = new OutputBuffer();
  for (const chunk of ["first\n", "x".repeat(60_000), "xxx", "xx\nlast"]) buffer.add(chunk);
  expect(buffer.takeAll()).toBe("first\n[… output left out …]\n\nlast");
});

test("a build that pauses is reported once, at its end", () => {
  const { run, print, reports } = start();
  print("Compiling\n", 10_000);
  print("error: no such type\n", 0);
  run.end(1, Date.now());
  expect(reports).toMatchObject([{ output: "Compiling\nerror: no such type\n", exitCode: 1, durationMs: 10_000 }]);
});

test("a watcher reports what is new, never half a line, and nothing for being stopped", () => {
  const { run, print, reports, files } = start();
  print("Found 1 error. Watching for file changes.\nFound 0 er", 3000);
  files.editedAt = Date.now();
  print("rors.\n", 3000);
  print("^C\r\n", 0);
  run.end(130, Date.now());
  expect(reports.map(({ output, exitCode }) => [output, exitCode])).toEqual([["Found 1 error. Watching for file changes.\n", undefined], ["Found 0 errors.\n", undefined]]);
});

test.each([0, 130])("a server's last report, with exit code %i, does not reach past its end", (exitCode) => {
  const { run, print, reports } = start();
  print("Listening on port 3000\n", 7_200_000);
  print("Shutting down\n", 0);
  run.end(exitCode, Date.now());
  expect(reports.slice(1).map(({ at, durationMs = 0 }) => at + durationMs)).toEqual([Date.now()]);
});

test("a server that logs for eight hours makes a handful of reports", () => {
  const { print, reports } = start();
  print("Listening on port 3000\n", 5000);
  for (let request = 0; request < 5760; request++) print(`GET /orders/${request}\n`, 5000);
  expect(reports.length).toBeGreaterThan(3);
  expect(reports.length).toBeLessThan(16);
});

test("what a full-screen program draws is not kept", () => {
  const { run, print, reports } = start();
  print("\x1b[?10", 0);
  print("49hmy diary\n", 60_000);
  run.end(0, Date.now());
  expect(reports).toMatchObject([{ exitCode: 0, output: expect.not.stringContaining("diary") }]);
});
