import { expect, test } from "vitest";
import { pass, recording } from "../support/events";

test("an excluded file is not kept from a command that runs in its folder", async () => {
  const files = { ".vscode/settings.json": '{"memory.capture.exclude": ["private/**"]}' };
  const place = await recording([], { files });
  await place.memory.observe([
    pass(`cd ${place.file("private")} && cat a.txt && make`, { output: "sesame one" }),
    pass("cat b.txt && make", { cwd: "private", output: "sesame two" }),
    pass("cat c.txt && make", { output: "plain three" }),
  ]);
  expect(place.text("raw")).toMatch(/a\.txt.*b\.txt.*plain three/s);
  expect(place.text("raw")).not.toContain("sesame");
});
