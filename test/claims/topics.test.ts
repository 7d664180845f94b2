import { expect, test } from "vitest";
import { topicsOf } from "../../src/engine/language/claims/topics";

const topics = (texts: string[]) => Object.fromEntries(topicsOf(texts).map(({ name, members }) => [name, members]));
const POOL = ["The connection pool is too small.", "Timeouts come from the connection pool.", "Connection pools leak when a query throws."];

test.each<[string, string[], Record<string, number[]>]>([
  ["a noun phrase, not its words", POOL, { "connection pool": [0, 1, 2] }],
  ["an identifier as written", ["`getUserById` returns null.", "We cache getUserById now."], { getUserById: [0, 1] }],
  ["Chinese", ["连接池太小。", "超时是因为连接池。"], { 连接池: [0, 1] }],
  ["no verb", ["We restarted the scheduler.", "They restarted the proxy."], {}],
  ["no vague word", ["The problem is in the parser.", "The problem is gone."], {}],
  ["no mask", ["Sign in with [redacted:token].", "Billing has [redacted:token]."], {}],
  ["nothing said once", [POOL[0]], {}],
  ["nothing from nothing", [], {}],
])("%s", (_name, texts, expected) => {
  expect(topics(texts)).toEqual(expected);
});

test("a name stays as claims are added", () => {
  expect(topics([...POOL, "The Connection Pool size is 10.", "We doubled the Connection Pool size.", "Redis is down."])).toEqual({ "connection pool": [0, 1, 2, 3, 4] });
});

test("at most 30 topics, and a claim in at most 2", () => {
  const texts = Array.from({ length: 400 }, (_, at) => `mod_${at % 47} and lib_${at % 31} and app_${at % 13}`);
  const members = Object.values(topics(texts));
  expect(members).toHaveLength(30);
  expect(Math.min(...members.map(({ length }) => length))).toBeGreaterThanOrEqual(2);
  expect(Math.max(...texts.map((_, at) => members.filter((list) => list.includes(at)).length))).toBe(2);
});
