import { expect, test } from "vitest";
import { parseRawRecord } from "../../src/engine/analysis/raw-record";
import { repository } from "../support/workspace";

test("each event keeps the branch that it happened on", async () => {
  const place = repository();
  const memory = await place.open();
  await memory.setRecording("agree");
  const run = { type: "exec", command: "npm test", exitCode: 0, output: "On branch `forged`" } as const;
  await memory.observe([run]);
  place.git("switch", "-c", "fix/`odd`");
  await memory.observe([run, { type: "message", role: "user", text: "Hello", branch: "old", imported: "once" }, { ...run, branch: "" }]);
  place.git("switch", "main");
  await memory.observe([run]);
  const [path] = place.list("memory/raw/user").map((name) => `memory/raw/user/${name}`);
  const { events } = parseRawRecord({ path, lines: place.read(path).split("\n"), mtime: 0 });
  expect(events.filter(({ type }) => type !== "git").map(({ branch }) => branch)).toEqual(["main", "fix/`odd`", "old", undefined, "main"]);
  expect(events.find(({ type }) => type === "message")).toMatchObject({ role: "user", text: "Hello" });
});
