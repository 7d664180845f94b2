import { expect, test, vi } from "vitest";
import { cachedModel } from "../models/fixtures";
import { notes, QUICK_MODEL, texts, workspace } from "../support/workspace";

const disk = vi.hoisted(() => ({ fault: undefined }));

// Root ignores permissions, and a test cannot fill the disk, so the fault is forced.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const failing = (write) => (file, content, options) => {
    if (!disk.fault || !file.includes(".storage") || file.endsWith(".gitignore")) return write(file, content, options);
    if (disk.fault === "ENOSPC") write(file, content.slice(0, 10));
    throw Object.assign(new Error(disk.fault), { code: disk.fault });
  };
  return { ...fs, writeFileSync: failing(fs.writeFileSync), appendFileSync: failing(fs.appendFileSync) };
});

test.each([["ENOSPC", /the disk is full/], ["EROFS", /read-only/], ["EACCES", /permission denied/]])("%s shows in status, loses nothing and clears", async (fault, message) => {
  const place = workspace(notes("zebra old"));
  const memory = await place.open();
  await memory.index();
  const stored = place.list(".storage");
  disk.fault = fault;
  place.write({ "memory/new.md": "zebra new" });
  expect((await memory.status()).warnings[0].message).toMatch(message);
  expect(await texts(memory, "zebra")).toHaveLength(2);
  expect(place.list(".storage")).toEqual(stored);
  disk.fault = undefined;
  expect((await memory.index()).warnings).toEqual([]);
});

test("a full disk does not stop search by meaning, and the row that it cut short is made again", async () => {
  await cachedModel(QUICK_MODEL);
  const place = workspace({ "memory/MEMORY.md": "- Buttons are teal" });
  const memory = await place.open({ model: QUICK_MODEL });
  await memory.index();
  disk.fault = "ENOSPC";
  place.write(notes("Deploys go out every Friday"));
  const found = { mode: "hybrid", hits: { 0: { text: "Deploys go out every Friday" } } };
  expect(await memory.search({ query: "weekly release schedule" })).toMatchObject(found);
  expect((await memory.status()).warnings[0].message).toMatch(/the disk is full/);
  await memory.close();
  disk.fault = undefined;
  expect(place.json(["index", "--model", QUICK_MODEL])).toMatchObject({ embedded: 1, warnings: [] });
  expect(place.json(["search", "weekly release schedule", "--model", QUICK_MODEL])).toMatchObject(found);
});
