import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Claim } from "../../src/engine/language/claims/claim";
import { assertionsIn, findConflicts } from "../../src/engine/language/likeness/conflicts";
import { groupClaims } from "../../src/engine/language/likeness/group-claims";
import { whyDistorted } from "../../src/engine/lessons/grounding";
import { stanceOf } from "../../src/engine/language/claims/rules";
import { numbersIn, unknownAmong, valuesDiffer } from "../../src/engine/language/likeness/numbers";
import { createEmbedder } from "../../src/engine/models/open-models";
import { languageOf } from "../../src/engine/text/language";
import { isQuestion, sentencesOf } from "../../src/engine/text/sentences";
import { differOnlyByTypos, differOnlyInWording } from "../../src/engine/language/likeness/edits";
import { cachedModel, RUNTIME_DIR } from "../models/fixtures";
import * as tuning from "./tuning-cases";
import * as unseen from "./unseen-cases";

const embedder = createEmbedder({ model: "english", runtimeDir: RUNTIME_DIR });
const vectors = new Map<string, Float32Array>();
const plain = (texts: string[]): Claim[] => texts.map((text) => ({ text }));

beforeAll(async () => {
  await cachedModel("english");
  const all = [tuning, unseen].flatMap((set) => [set.FACTS.map(({ wordings, denial }) => [...wordings, denial]), set.CLOSE_PARAPHRASES, set.LOOSE_PARAPHRASES, set.DIFFERENT, set.CONFLICTS].flat(2));
  const texts = [...new Set(all)].filter((text) => languageOf(text) === "english");
  (await embedder.embed(texts, "query")).forEach((vector, at) => vectors.set(texts[at], vector));
});
afterAll(() => embedder.close());

describe.each(["none", "english"])("with the model %s", (model) => {
  const closeness = model === "none" ? undefined : embedder.model;
  const claims = (texts: string[]): Claim[] => texts.map((text) => ({ text, vector: closeness && vectors.get(text) }));
  const outcome = (texts: string[]) => ({ groups: groupClaims(claims(texts), closeness).length, conflicts: findConflicts(claims(texts), closeness).map(({ reason }) => reason) });

  test.each(tuning.FACTS.slice(0, closeness ? undefined : 3))("nine paraphrases and $denial give one fact and one contradiction", ({ wordings, denial }) => {
    const all = claims([...wordings, denial]);
    expect(groupClaims(all, closeness).map((group) => group.toSorted())).toEqual([[...wordings.keys()], [9]]);
    expect(findConflicts(all, closeness)).toEqual([{ one: expect.any(Number), other: 9, reason: "negation" }]);
  });

  test.each(tuning.CLOSE_PARAPHRASES)("%j is %j", (...texts) => {
    expect(outcome(texts)).toEqual({ groups: 1, conflicts: [] });
  });

  test.each(tuning.DIFFERENT)("%j neither is nor contradicts %j", (...texts) => {
    expect(outcome(texts)).toEqual({ groups: 2, conflicts: [] });
  });

  test.each(tuning.CONFLICTS)("another %s: %j and %j", (reason, ...texts) => {
    expect(outcome(texts)).toEqual({ groups: 2, conflicts: [reason] });
  });

  test("different facts stay apart among all their paraphrases", () => {
    const texts = [...new Set([...tuning.FACTS.flatMap(({ wordings }) => wordings), ...tuning.DIFFERENT.flat()])];
    const groups = groupClaims(claims(texts), closeness).map((group) => group.map((at) => texts[at]));
    expect(tuning.DIFFERENT.filter((pair) => groups.some((group) => pair.every((text) => group.includes(text))))).toEqual([]);
  });

  test("cases that the rules were not fitted to", () => {
    const grouped = [...unseen.CLOSE_PARAPHRASES, ...unseen.LOOSE_PARAPHRASES].filter((pair) => outcome(pair).groups === 1);
    const found = unseen.CONFLICTS.filter(([reason, ...pair]) => outcome(pair).conflicts[0] === reason);
    const wrong = unseen.DIFFERENT.map(outcome).filter(({ groups, conflicts }) => groups === 1 || conflicts.length > 0);
    expect(grouped.length).toBeGreaterThanOrEqual(closeness ? 13 : 12);
    expect(found.length).toBeGreaterThanOrEqual(19);
    expect(wrong).toEqual([]);
  });
});

test("the wording that is most like the others leads its group", () => {
  expect(groupClaims(plain(["The nightly export job locks the big orders table.", "Backups are encrypted.", "The export job locks the orders table.", "The orders table is locked by the export job."]))).toEqual([[2, 3, 0], [1]]);
});

test("a vague statement does not bring two that conflict together", () => {
  const groups = groupClaims(plain(["The request timeout is 30 s.", "The request timeout is configured.", "The request timeout is 60 s."]));
  expect(groups.filter((group) => group.includes(0) && group.includes(2))).toEqual([]);
});

test("many values of one subject are a series, not a dispute", () => {
  expect(findConflicts(plain([10, 20, 30, 40, 50].map((depth) => `The queue depth is ${depth}.`)))).toEqual([]);
});

test("a paraphrase and a conflict are found across 20,000 other claims on the same words", () => {
  const others = Array.from({ length: 20_000 }, (_, at) => `The ${["pool", "size", "worker"][at % 3]} of job_${at} is logged.`);
  const claims = plain(["The worker pool size is 10.", ...others, "The size of the worker pool is ten.", "The worker pool size is 50."]);
  expect(groupClaims(claims).filter(({ length }) => length > 1)).toEqual([[0, 20_001]]);
  expect(findConflicts(claims)).toEqual([{ one: expect.any(Number), other: 20_002, reason: "number" }]);
});

test("every claim is in one group, and never with one that it conflicts with", () => {
  const word = fc.constantFrom("we", "use", "npm", "pnpm", "the", "pool", "size", "is", "not", "10", "50 s", "enabled", "disabled", "because", "连接池", "不", "`", "constructor");
  fc.assert(
    fc.property(fc.array(fc.array(word, { maxLength: 6 }).map((words) => words.join(" ")), { maxLength: 30, size: "max" }), (texts) => {
      const groups = groupClaims(plain(texts));
      expect(groups.flat().sort((one, other) => one - other)).toEqual([...texts.keys()]);
      expect(groups.flatMap((group) => group.flatMap((one) => group.flatMap((other) => findConflicts(plain([texts[one], texts[other]])))))).toEqual([]);
    }),
  );
});

test.each<[string, string[]]>([
  ["We use **npm**. The port is `8080`, e.g. on a laptop.", ["We use npm.", "The port is `8080`, e.g. on a laptop."]],
  ["# Setup\n- See [the guide](a.md) for Node 20.1\n- 默认分支是 main。超时是30秒。", ["See the guide for Node 20.1", "默认分支是 main。", "超时是30秒。"]],
  ["The staging database is restored every night from the\nlatest production backup.", ["The staging database is restored every night from the latest production backup."]],
  ["```\nThe port is 80.\n```\n\n| a |\n|---|\n| The port is 80. |", []],
  ["- [ ] Move the port to 80\n- [x] Move the port to 81\n\nTODO: move the port\n\n## Next steps\n- Move the port to 82", []],
  ["Action items:\n- The port is 82\n\nOur next steps are:\n- The port is 83", []],
  ["Is the port 80? It is not 81. The ports are these:", []],
])("assertions in %j", (markdown, expected) => {
  expect(assertionsIn(markdown)).toEqual(expected);
});

test("negations and Chinese numerals are read alike everywhere", () => {
  expect(differOnlyByTypos("We ever deploy on Fridays", "We never deploy on Fridays")).toBe(false);
  expect(differOnlyInWording("周五下午向生产环境部署服务", "周五下午禁止向生产环境部署服务")).toBe(false);
  expect(differOnlyByTypos("周五下午向生产环境部署服务", "周五下午禁止向生产环境部署服务")).toBe(false);
  expect(differOnlyByTypos("We do *not* deploy on Fridays", "We do _not_ deploy on Fridays")).toBe(true);
  expect(numbersIn("超时是一百二十秒，重试三次")).toEqual(["120", "3"]);
});

test.each([
  ["Wait 30 seconds", "Wait 30 minutes", true],
  ["Wait 60 seconds", "Wait one minute", false],
  ["Wait 30 seconds", "Wait 60", true],
  ["Open localhost:3000", "Open localhost:4000", true],
  ["Wait 30 seconds", "Wait 30 seconds, 3 times", false],
])("whether %j and %j give different values", (one, other, differ) => {
  expect(valuesDiffer(one, other)).toBe(differ);
});

test.each([
  ["20", "Node 20.11", undefined],
  ["1000", "at most 1,000 rows", undefined],
  ["500", "1,500 rows", "500"],
  ["10", "10,000 rows", "10"],
  ["100", "100,000 rows", "100"],
  ["1,500", "1500 rows", undefined],
  ["443", "ports 80,443", undefined],
  ["22", "ports 22,443", undefined],
  ["250", "sizes 50,100,250", undefined],
  ["1.125", "1,125 s", undefined],
  ["1,500", "1.500 Zeilen", undefined],
  ["1", "1,500 rows", "1"],
  ["2", "shards 1,2,3", undefined],
  ["503", "retry_on=502,503,504", undefined],
  ["502,503", "502 and 503", undefined],
  ["2026", "on 11.02.2026", undefined],
  ["11.02.2026", "on 2026-02-11", undefined],
  ["1.5", "1,5 s", undefined],
  ["1.5", "1 of 5", "1.5"],
  ["5", "It takes 1.5 seconds", "5"],
])("whether the number %s is unknown to %j", (number, source, unknown) => {
  expect(unknownAmong([number], [source])).toBe(unknown);
});

test("sentences, questions and bans are read alike everywhere", () => {
  expect(sentencesOf("Ask Dr. Lee, e.g. by mail. Run `a. B`.\n1. Go\n2. 好。行")).toEqual(["Ask Dr. Lee, e.g. by mail. ", "Run `a. B`.\n", "1. Go\n", "2. 好。", "行"]);
  expect(['Is it "done?"', "用 pnpm 吗", "Write `a?`", "好吗？那就这样"].map(isQuestion)).toEqual([true, true, false, false]);
  expect(stanceOf("You shouldn't touch npm, use pnpm")).toEqual({ wanted: new Set(["pnpm"]), banned: new Set(["touch", "npm"]) });
});

test.each([
  [["Use the U.S. region. ", "pnpm is there."]],
  [["We use pnpm, yarn etc. for installs. ", "Ask."]],
  [["他说：“好。”", "然后走了。"]],
  [["A line that is\nwrapped:\n", "- and an item"]],
])("the sentences %j", (sentences) => {
  expect(sentencesOf(sentences.join(""))).toEqual(sentences);
});

test("a dash does not end a ban", () => {
  expect(stanceOf("Never commit secrets — API keys").wanted).toEqual(new Set());
  expect(whyDistorted("Edit the generated files", [{ whole: "Never — I repeat — edit the generated files" }])).toMatch(/opposite/);
});

test("a sentence about to-do lists is no thing to do", () => {
  expect(assertionsIn("To-do lists are stored in Postgres.\n\nTo-do: move the lists to Redis.")).toEqual(["To-do lists are stored in Postgres."]);
});
