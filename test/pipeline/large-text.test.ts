import fc from "fast-check";
import { expect, test } from "vitest";
import { LONGEST_TEXT } from "../../src/engine/language/terms";
import { STRATEGIES } from "../../src/engine/ranking/strategies/all";
import { sentencesOf } from "../../src/engine/text/sentences";
import { entryOf, Rig } from "./rig";

/** A run of any of these makes a careless pattern try every start and every end. */
const RUNS = ["a-", "a.", "`", "?", " ", "\n", "是", "](", "<!--", "Ab cd. "];
const READERS = Object.keys(STRATEGIES["pre-insert"]).filter((name) => /^(extract|transform\.summarize)/.test(name));

test.each(READERS)("%s reads only the start of 16 MB", async (name) => {
  const { pipeline, trace } = new Rig({ structure: "hybrid", "pre-insert": [name] });
  const added = async (text) => (await pipeline.prepare(entryOf(text))).map(({ entry: _, ...rest }) => rest);
  for (const run of RUNS) {
    const start = `The gateway calls Stripe. ${run.repeat((2 * LONGEST_TEXT) / run.length)}`;
    expect(await added(start.padEnd(2 ** 24, run))).toEqual(await added(start));
  }
  expect(trace.lines[0].error).toBeUndefined();
});

test.each(["transform.chunking", "transform.segment"])("%s loses no end of a long text", async (name) => {
  const { pipeline } = new Rig({ structure: "hybrid", "pre-insert": [name] });
  for (const run of RUNS) {
    const last = (await pipeline.prepare(entryOf(`${"Start ".padEnd(50_000, run)} end`))).at(-1);
    expect((last.text ?? last.entry.text).slice(-3)).toBe("end");
  }
});

test("sentences join up to their text", () => {
  const texts = fc.array(fc.constantFrom(...RUNS, "1. ", "Word", "word", "。", "\r\n", "😀")).map((parts) => parts.join(""));
  fc.assert(fc.property(texts, (text) => sentencesOf(text).join("") === text));
});
