import { expect, test, vi } from "vitest";
import { MemoryError } from "../../src/platform/errors";
import { actOnce } from "../../src/vscode/feedback/act-once";

const failing = (code) => () => Promise.reject(new MemoryError(code, "No."));

test("a second click waits for nothing and repeats nothing, but one after an undo counts", async () => {
  const [root, work] = [{}, vi.fn(async () => {})];
  await Promise.all([actOnce(root, "a", "forget", work), actOnce(root, "a", "forget", work), actOnce(root, "b", "forget", work)]);
  expect(work).toHaveBeenCalledTimes(2);
  await actOnce(root, "a", "forget", work);
  expect(work).toHaveBeenCalledTimes(3);
});

test("an entry that the first click took away is no error, and every other failure is", async () => {
  const root = {};
  await actOnce(root, "a", "forget", () => {});
  await actOnce(root, "a", "forget", failing("not_found"));
  await actOnce(root, "a", "forget", failing("not_found"));
  await expect(actOnce(root, "a", "forget", failing("usage"))).rejects.toThrow();
  for (const click of [1, 2]) await expect(actOnce(root, "b", "pin", failing("not_found")), `click ${click}`).rejects.toThrow();
});
