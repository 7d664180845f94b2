import { expect, test } from "vitest";
import { SETTINGS } from "../../src/api/settings";
import { BUILT_IN } from "../../src/engine/profiles/built-in";
import { briefly, StepSnapshot } from "../../src/engine/ranking/trace";
import { describeMs } from "../../src/platform/local-time";
import type { Card, TrialReport } from "../../src/vscode/panel/messages";
import { profileChoices } from "../../src/vscode/panel/trials";
import { comparedProfiles, describeOverlap, sharingOf } from "../../src/webview/compare/overlap";
import { takeTurns, type TrialOutcome } from "../../src/webview/compare/take-turns";

const card = (id: string): Card => ({ entry: { id, path: "a.md" } }) as Card;
const listed = (inForce: string) => [...BUILT_IN.keys()].map((name) => ({ name, structure: "", description: "", active: name === inForce }));

test("the setting suggests exactly the built-in profiles", () => {
  expect(SETTINGS.profile.suggestions).toEqual([...BUILT_IN.keys()]);
});

test.each([
  ["default", undefined, ["default", "hipporag2", "memgpt"]],
  ["tim", undefined, ["tim", "default", "hipporag2"]],
  ["tim", ["scm", "deleted", "default"], ["scm", "default"]],
  ["tim", [], []],
])("with %s in force and %j chosen, compares %j", (inForce, chosen, expected) => {
  expect(comparedProfiles(listed(inForce), chosen).map(({ name }) => name)).toEqual(expected);
});

test("lists a faulty profile under its file's name, unless that name is taken", () => {
  const warnings = [["mine", "p/Mine.yml"], ["tim", "p/tim.yaml"]].map(([name, path]) => ({ name, path, message: "Wrong." }));
  const faulty = profileChoices({ profiles: listed("default"), warnings }).filter(({ fault }) => fault);
  expect(faulty).toMatchObject([{ name: "mine", path: "p/Mine.yml", fault: "Wrong." }]);
});

test("tells what all, some and only one of the profiles found", () => {
  const answers = new Map(Object.entries({ a: ["x", "y", "z"].map(card), b: ["y", "x"].map(card), c: ["x"].map(card) }));
  expect(["x", "y", "z"].map((id) => sharingOf(card(id), "a", answers)?.kind)).toEqual(["all", "some", "alone"]);
  expect(sharingOf(card("x"), "a", answers)?.elsewhere).toEqual([{ profile: "b", rank: 2 }, { profile: "c", rank: 1 }]);
  expect(describeOverlap(answers)).toBe("3 entries found: 1 by all 3 profiles, 1 by several, 1 by only one");
  expect(sharingOf(card("x"), "a", new Map([["a", [card("x")]]]))).toBeUndefined();
});

test.each([[0.04, "<0.1 ms"], [2.34, "2.3 ms"], [9.96, "10 ms"], [999.6, "1.0 s"]])("%d ms reads %s", (ms, expected) => {
  expect(describeMs(ms)).toBe(expected);
});

const asked = (...parts) => new StepSnapshot(parts);
const ranked = (...leaders) => new StepSnapshot([`${leaders.length} candidates`, ...leaders], leaders);

test.each([
  ["pre-retrieval", asked('"a, b"'), asked('"a, b"', "a vector of 384"), "a vector of 384"],
  ["pre-retrieval", asked('"a"'), asked('"a"'), "no change"],
  ["pre-retrieval", asked('"a"'), asked('"b"', 'keywords "b"'), '"b", keywords "b"'],
  ["retrieval", asked("terms: a"), ranked("x", "y"), "2 candidates"],
  ["post-retrieval", ranked("x", "y"), ranked("y", "x"), "2 candidates, reordered"],
  ["post-retrieval", ranked("x", "y", "z"), ranked("x", "y"), "2 candidates"],
  ["pre-insert", { items: 9 }, { items: 9, triples: 40 }, "9 items, 40 triples"],
])("a step of %s from %j to %j reads %s", (stage, input, output, expected) => {
  const step = { stage, step: "any", ms: 1, input, output };
  expect(briefly(step)).toBe(expected);
  expect(briefly({ ...step, forms: { chat: 0, rules: 2 } })).toBe(`by rules: ${expected}`);
  expect(briefly({ ...step, error: "Wrong." })).toBe("failed");
});

/** Each profile answers with its next number of pending entries, and then keeps to the last. With none given, it fails. */
async function turns(pending: Record<string, number[]>, stopAfter = Infinity) {
  const stop = new AbortController();
  const [asked, rests, shown] = [[] as string[], [] as number[], {} as Record<string, TrialOutcome>];
  const ask = async (profile: string): Promise<TrialReport> => {
    if (asked.push(profile) >= stopAfter) stop.abort();
    const left = pending[profile].length > 1 ? pending[profile].shift() : pending[profile][0];
    if (left === undefined) throw new Error("Wrong.");
    return { holdings: { structure: "", counts: {}, pending: left, steps: [] }, entries: 9, steps: [], remarks: [], cards: left ? undefined : [] };
  };
  await takeTurns(Object.keys(pending), {
    ask,
    show: (profile, outcome) => (shown[profile] = outcome),
    rest: async (ms) => void rests.push(ms),
    signal: stop.signal,
  });
  return { asked: asked.join(""), rests, shown };
}

test("profiles take turns until each has answered or failed", async () => {
  expect(await turns({ a: [9, 4, 0], b: [], c: [5, 0] })).toMatchObject({
    asked: "abcaca",
    rests: [],
    shown: { a: { report: { cards: [] } }, b: { failure: "Wrong." }, c: { report: { cards: [] } } },
  });
});

test("rests ever longer while nothing advances, and then stops asking", async () => {
  expect(await turns({ a: [9, 9, 4] })).toMatchObject({ rests: [500, 500, 1000, 2000, 4000, 8000], shown: { a: { stalled: true } } });
});

test("once stopped, asks no more and drops the answer under way", async () => {
  const { asked, shown } = await turns({ a: [9, 4, 0], b: [0] }, 2);
  expect([asked, Object.keys(shown)]).toEqual(["ab", ["a"]]);
});
