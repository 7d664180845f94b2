import { expect, test } from "vitest";
import { findSettled } from "../../src/engine/language/likeness/settles";

const settled = (open: string[], later: string[]) => [...findSettled(open.map((text) => ({ text })), later.map((text) => ({ text })))];

test.each([
  ["Is the session cache thread-safe?", "The session cache is not thread-safe."],
  ["I'm not sure whether the cache is shared between workers.", "The cache is shared between all workers."],
  ["Why does the export job run twice?", "The export job runs twice because two schedulers are active."],
  ["How long are audit logs kept?", "Audit logs are kept for 90 days."],
  ["Which port does the metrics server use?", "The metrics server uses port 9090."],
  ["Check whether the proxy strips cookies", "The proxy strips cookies."],
  ["We still need to add an index on orders.", "Added an index on orders."],
  ["TODO: rotate the staging certificate", "I rotated the staging certificate."],
  ["Write tests for the parser", "Added tests for the parser."],
  ["Fix the flaky login test", "Fixed the flaky login test by awaiting the redirect."],
  ["缓存是否线程安全？", "缓存不是线程安全的。"],
  ["还需要补充连接池的集成测试。", "已补充连接池的集成测试。"],
])("%j is settled by %j", (open, later) => {
  expect(settled([open], [later])).toEqual([[0, [0]]]);
});

test.each([
  ["Is the session cache thread-safe?", "The session cache is cleared on logout."],
  ["Is the session cache thread-safe?", "The template cache is thread-safe."],
  ["Is the session cache thread-safe?", "The session cache is probably thread-safe."],
  ["Is the session cache thread-safe?", "The session cache should be thread-safe."],
  ["Is the session cache thread-safe?", "It is still unclear whether the session cache is thread-safe."],
  ["Why does the export job run twice?", "The export job runs twice every night."],
  ["How long are audit logs kept?", "Audit logs are kept in cold storage."],
  ["Add an index on orders", "Added an index on customers."],
  ["Add an index on orders", "We have not added the index on orders."],
  ["Add an index on orders", "We decided to add an index on orders."],
  ["Add an index on orders", "We should add an index on orders, as discussed."],
  ["Add an index on orders", "Removed the index on orders."],
  ["Rotate the staging certificate and key", "Rotated the production certificate and key."],
  ["Fix the flaky login test", "The flaky login test failed again."],
  ["Fix the flaky login test", "Tried to fix the flaky login test."],
  ["Raise the pool size to 50", "Raised the pool size to 20."],
  ["Fix it", "Fixed the build."],
  ["还需要补充连接池的集成测试。", "连接池的集成测试尚未补充。"],
])("%j is not settled by %j", (open, later) => {
  expect(settled([open], [later])).toEqual([]);
});

test("lists every settling statement, and only the items that have one", () => {
  const later = ["Added an index on orders.", "The build is green.", "The index on orders is now created."];
  expect(settled(["Upgrade the mail library", "Add an index on orders"], later)).toEqual([[1, [0, 2]]]);
});
