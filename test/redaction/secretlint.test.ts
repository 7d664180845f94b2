import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";
import { expect, test } from "vitest";
import { createRedactor } from "../../src/engine/redaction/redactor";
import { keyLines, random, vendorTokens } from "./made-up";

async function secretlintFinds(content: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content, filePath: "note.md", ext: ".md", contentType: "text" },
    options: { config: { rules: [{ id: creator.meta.id, rule: creator }] } },
  });
  return messages.map(({ range }) => content.slice(range[0], range[1]));
}

test("secretlint's recommended rules find nothing after redaction", async () => {
  const text = [
    ...Object.values(vendorTokens()),
    ...keyLines(),
    `AWS_SECRET_ACCESS_KEY=${random(40)}`,
    `//localhost/:_authToken=${random(36)}`,
    `https://hooks.slack.com/services/T${random(8)}/B${random(8)}/${random(24)}`,
    ...["https", "postgres", "mysql", "mongodb+srv"].map((scheme) => `${scheme}://app:${random(16)}@db.example.com/app`),
  ].join("\n");
  expect((await secretlintFinds(text)).length).toBeGreaterThan(15);
  // It takes whatever stands in a password's place for one, so the masks are taken out.
  const masked = createRedactor({ allow: [], deny: [] })(text).replace(/\[redacted:[a-z-]+\]/g, "");
  expect(await secretlintFinds(masked)).toEqual([]);
});
