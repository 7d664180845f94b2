import { expect, test, vi } from "vitest";
import { notes, texts, workspace } from "../support/workspace";

const disk = vi.hoisted(() => ({ fault: undefined }));

// Root ignores permissions, and a test cannot fill the disk, so the fault is forced.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const writeFileSync = (file, content, options) => {
    if (!disk.fault || !file.includes(".storage") || file.endsWith(".gitignore")) return fs.writeFileSync(file, content, options);
    if (disk.fault === "ENOSPC") fs.writeFileSync(file, content.slice(0, 10));
    throw Object.assign(new Error(disk.fault), { code: disk.fault });
  };
  return { ...fs, writeFileSync };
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
