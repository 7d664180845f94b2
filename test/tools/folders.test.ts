import { expect, test } from "vitest";
import { MemoryError, type ErrorCode } from "../../src/platform/errors";
import { askFirst } from "../../src/tools/folders";

const afterOneThatFails = (code: ErrorCode) =>
  askFirst(["api", "web"], (name) => (name === "api" ? Promise.reject(new MemoryError(code, "No.")) : Promise.resolve(name)));

test("the next folder answers for one that lacks an entry or is broken, but not for one that refuses", async () => {
  expect([await afterOneThatFails("not_found"), await afterOneThatFails("storage")]).toEqual(["web", "web"]);
  await expect(afterOneThatFails("usage")).rejects.toThrow("No.");
});
