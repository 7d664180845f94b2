import { expect, test } from "vitest";
import { edit, pass, recording, say, START, timed } from "../support/events";

const by = (events) => events.map((event) => ({ ...event, agent: "claude-code", session: "s" }));
const FIRST = by([say("user", "Add the invoice export to the billing page."), edit("src/export.ts", "1", "2"), pass("make kestrel"), say("assistant", "The invoice export now writes CSV files.")]);
const SECOND = by([say("user", "Rotate the mailer's key for zebracorp."), edit("src/mail.ts", "3", "4"), say("assistant", "The mailer now signs with the rotated key.")]);
const NOW = new Date(START + 3_600_000).toISOString();

async function retold({ memory, text }) {
  await memory.observe(by([{ type: "session_end", time: NOW }]));
  await memory.digest();
  return {
    requests: (await memory.requests(["s"])).map(({ title, outcome }) => [title, outcome]),
    handover: (await memory.handover({ agent: "codex" })).text,
    recap: (await memory.search({ query: "what did we do in the last 3 days" })).hits.find(({ recap }) => recap).text,
    digest: text("digest"),
  };
}

test.each([["after", SECOND.length], ["before", 1]])("the reply to a request that is erased %s it is no earlier request's outcome", async (_, recorded) => {
  const place = await recording([...FIRST, ...SECOND.slice(0, recorded)], { now: NOW });
  await place.memory.erase({ matching: "zebracorp", confirmed: true });
  await place.memory.observe(timed(SECOND.slice(recorded), START + 60_000));
  const { requests, handover, recap, digest } = await retold(place);
  expect(requests[0]).toEqual([expect.stringContaining("invoice export"), expect.stringContaining("CSV")]);
  for (const text of [recap, digest]) expect([text.includes("CSV"), text.includes("rotated key")]).toEqual([true, false]);
  expect([handover.includes("invoice export"), handover.includes("rotated key")]).toEqual([false, true]);
  expect(place.everything()).not.toContain("zebracorp");
  expect((await place.memory.search({ query: "user message", layer: "raw" })).hits.filter(({ speaker }) => speaker === "user")).toHaveLength(1);
  expect((await place.memory.timeline()).items.filter(({ kind }) => kind === "message")).toHaveLength(3);
});

test.each([{ since: new Date(START + 40_000).toISOString() }, { matching: "kestrel" }])("after erasing %j, the request that is left has its own reply", async (what) => {
  const place = await recording(what.since ? [...FIRST, ...SECOND, ...SECOND] : FIRST, { now: NOW });
  await place.memory.erase({ ...what, confirmed: true });
  expect((await place.memory.erase(what)).items).toEqual([]);
  expect(place.text("raw").match(/## User message/g)).toHaveLength(what.since ? 2 : 1);
  const { requests, ...texts } = await retold(place);
  expect(requests).toEqual([[expect.stringContaining("invoice export"), expect.stringContaining("CSV")]]);
  for (const text of Object.values(texts)) expect([text.includes("CSV"), text.includes("no reply")]).toEqual([true, false]);
});

test("a person's last line in a digest is erased, though no line break ends it", async () => {
  const place = await recording([...FIRST, ...by([{ type: "session_end" }])], { now: NOW });
  await place.memory.digest();
  const { path } = (await place.memory.files()).find(({ document }) => document === "timeline");
  const before = place.read(path);
  place.write({ [path]: `${before}- Ask zebracorp for the key` });
  await place.memory.erase({ matching: "zebracorp", confirmed: true });
  expect(place.read(path).trim()).toBe(before.trim());
});

test("erasing a digest's line reaches its record, also once the digest has lost its mark", async () => {
  const place = await recording([...FIRST, ...by([{ type: "session_end" }])], { now: NOW });
  await place.memory.digest();
  const { path } = (await place.memory.files()).find(({ document }) => document === "session_digest");
  place.write({ [path]: place.read(path).replace(/^generated_by: .*\n/m, "") });
  const { id } = (await place.memory.entries(path)).find(({ text }) => text.includes("Add the invoice export"));
  await place.memory.erase({ id, confirmed: true });
  expect(place.text("raw")).not.toContain("Add the invoice export");
});

test.each(["invoice export", "CSV files"])("a finished turn does not pass for one that was cut off, once %j is erased", async (matching) => {
  const place = await recording(FIRST, { now: NOW });
  await place.memory.erase({ matching, confirmed: true });
  const { handover, recap } = await retold(place);
  expect([handover, recap]).toEqual([expect.stringContaining("make kestrel"), expect.stringMatching(/export\.ts|kestrel/)]);
  expect(handover + recap).not.toMatch(/mid-turn|no reply/);
  expect((await place.memory.search({ query: "assistant message", layer: "raw" })).hits.filter(({ speaker }) => speaker === "assistant")).toEqual([]);
});

test("a turn that was cut off stays so when an aside in it is erased", async () => {
  const place = await recording([...FIRST.slice(0, 2), ...by([say("assistant", "Building kestrel next.")]), FIRST[2]], { now: NOW });
  await place.memory.erase({ matching: "kestrel", confirmed: true });
  expect((await retold(place)).handover).toContain("mid-turn");
});

test("a question and its answer, erased one by one, leave the task before them", async () => {
  const place = await recording([...FIRST, ...by([say("user", "Which port does the heron use?"), say("assistant", "The egret listens on 8080.")])], { now: NOW });
  for (const matching of ["heron", "egret"]) await place.memory.erase({ matching, confirmed: true });
  expect((await retold(place)).handover).toMatch(/Add the invoice export[^]*writes CSV files/);
});
