import { expect, test } from "vitest";
import { recording, say } from "../support/events";
import { texts, workspace } from "../support/workspace";

test("restoring a backup keeps out what either side had erased", async () => {
  const [there, here] = await Promise.all(["sesame", "abracadabra"].map((word) => recording([say("user", `The gate opens to ${word}.`)])));
  await there.memory.erase({ matching: "sesame", confirmed: true });
  await here.memory.erase({ matching: "abracadabra", confirmed: true });
  const file = workspace().file("b.zip");
  await there.memory.backup(file);
  expect((await here.memory.restore({ file })).beside).toEqual([]);
  await here.memory.observe([say("user", "Try sesame or abracadabra at the gate.")]);
  expect(await texts(here.memory, "gate", { layer: "raw" })).toEqual([expect.stringContaining("Try [not recorded] or [not recorded] at")]);
});

test("an indexed commit no longer shows what the backup's side had erased", async () => {
  const [there, here] = await Promise.all(["sesame", "abracadabra"].map((word) => recording([say("user", `The gate opens to ${word}.`)])));
  here.git("init");
  here.git("commit", "--allow-empty", "-m", "Open the postern to sesame");
  await there.memory.erase({ matching: "sesame", confirmed: true });
  await here.memory.erase({ matching: "abracadabra", confirmed: true });
  const titles = async () => (await here.memory.search({ query: "postern" })).hits.map(({ title }) => title);
  expect(await titles()).toEqual(["Open the postern to sesame"]);
  const file = workspace().file("b.zip");
  await there.memory.backup(file);
  await here.memory.restore({ file });
  expect(await titles()).toEqual(["Open the postern to [not recorded]"]);
});
