import { expect, test } from "vitest";
import { vendorTokens } from "../redaction/made-up";
import { workspace } from "../support/workspace";
import { toolsOn } from "./in-process";

test("a token that a person typed into a note is masked by every tool that shows the note", async () => {
  const { github } = vendorTokens();
  const files = { "memory/MEMORY.md": `- Deploy with ${github}\n`, "memory/2026-02-11.md": `# Deploy with ${github}\n\nDeploy with ${github} today.\n` };
  const place = workspace(files);
  const call = toolsOn({ "": await place.open({ now: "2026-02-12T10:00:00Z" }) });
  const asked = { context: { query: "deploy" }, search: { query: "deploy" }, get: { ids: Object.keys(files) }, timeline: {} };
  for (const [tool, input] of Object.entries(asked)) {
    const answer = await call(tool, input);
    expect(answer, tool).toContain("[redacted:");
    expect(answer, tool).not.toContain(github.slice(4, 16));
  }
  expect(Object.keys(files).map(place.read)).toEqual(Object.values(files));
});
