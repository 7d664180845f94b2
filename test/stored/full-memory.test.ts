import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { NoteReader } from "../../src/engine/store/read-note";
import { texts, workspace } from "../support/workspace";

// Half a million entries take half a minute to index.
vi.mock("../../src/engine/core/limits", async (original) => {
  const limits = await original();
  return { ...limits, LIMITS: { ...limits.LIMITS, entries: 100 } };
});

const bullets = (word, count) => Array.from({ length: count }, (_, at) => `- ${word} number ${at}\n`).join("");

test("a file that does not fit in a full memory is named, is not parsed again, and is read once there is room", async () => {
  const place = workspace({ "memory/MEMORY.md": bullets("zebra", 60) });
  const first = await place.open();
  await first.index();
  place.write({ "memory/a/MEMORY.md": bullets("okapi", 50), "memory/b/MEMORY.md": bullets("heron", 30) });
  // A file that has only just changed is always read again.
  await sleep(100);
  expect(await first.index()).toMatchObject({ entries: 90, warnings: [{ path: "memory/a/MEMORY.md", message: expect.stringContaining("limit of 100 entries") }] });
  await first.close();

  const [memory, parse] = [await place.open(), vi.spyOn(NoteReader.prototype, "parse")];
  expect(await texts(memory, "heron")).not.toEqual([]);
  expect(parse).not.toHaveBeenCalled();
  place.remove("memory/b");
  place.write({ "memory/MEMORY.md": bullets("zebra", 50) });
  expect(await memory.index()).toMatchObject({ entries: 100, warnings: [] });
});
