import { expect, onTestFinished, test, vi } from "vitest";
import { CodeText } from "../../src/engine/anchors/code-text";
import { OTHER, POOL } from "../support/pool-source";
import { project } from "./project";

test("a file is compared with its notes again only when its bytes change", async () => {
  const { anchor, write, reasons } = await project();
  await anchor();
  write({ "src/pool.ts": `// moved\n${POOL}` });
  await reasons();
  await reasons();
  const shingles = vi.spyOn(CodeText.prototype, "shingles");
  onTestFinished(() => shingles.mockRestore());
  expect(await reasons()).toEqual([]);
  expect(shingles).not.toHaveBeenCalled();
  write({ "src/pool.ts": OTHER });
  expect(await reasons()).toHaveLength(1);
  expect(shingles).toHaveBeenCalled();
});
