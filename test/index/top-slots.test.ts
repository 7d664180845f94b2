import fc from "fast-check";
import { expect, test } from "vitest";
import { Bm25 } from "../../src/engine/index/bm25";
import { Postings } from "../../src/engine/index/postings";
import { topSlots } from "../../src/engine/index/top-slots";

test("the top slots are the first of a full sort, ties included", () => {
  const few = fc.nat(3);
  const property = fc.property(fc.array(fc.tuple(few, few, few), { maxLength: 80, size: "max" }), fc.nat(20), (rows, depth) => {
    const [scores, time, vectorKey] = [0, 1, 2].map((at) => Float32Array.from([0, ...rows.map((row) => row[at])]));
    const sorted = [...scores.keys()]
      .filter((slot) => scores[slot] > 0)
      .sort((one, other) => scores[other] - scores[one] || time[other] - time[one] || vectorKey[one] - vectorKey[other]);
    expect(topSlots({ columns: { time, vectorKey } }, scores, depth)).toEqual(sorted.slice(0, depth));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the best by keywords are those of a scan of every score, though some lists are left unread", () => {
  const words = fc.array(fc.constantFrom("a", "a", "a", "a", "b", "b", "c", "d"), { maxLength: 4 });
  const rows = fc.array(fc.record({ words, time: fc.nat(2), isAllowed: fc.nat(5).map(Boolean) }), { maxLength: 80, size: "max" });
  const property = fc.property(rows, fc.nat(12), fc.constantFrom(0, 0.9), (items, depth, k) => {
    const column = (valueOf) => Uint8Array.from([0, ...items.map(valueOf)]);
    const columns = { terms: column(({ words }) => words.length), time: column(({ time }) => time), vectorKey: column(() => 0) };
    const table = { columns, last: items.length, count: items.length, totalTerms: items.flatMap(({ words }) => words).length };
    const postings = new Postings();
    items.forEach(({ words }, at) => words.forEach((word) => postings.add(at + 1, word)));
    const terms = [["a"], ["b"], ["c", "d"], ["d"]].map((spellings) => ({ spellings, weight: 1 }));
    const { top, scores } = new Bm25(table, postings).rank(terms, { k, b: 0.8 }, column(({ isAllowed }) => Number(isAllowed)), depth);
    expect(top).toEqual(topSlots(table, scores, depth));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
