import { expect, test } from "vitest";
import { COUNT_BITS } from "../../src/engine/index/postings";
import { Subjects } from "../../src/engine/delivery/subjects";

const HEADER = { stamp: "", history: "", isPartial: false };
const TERMS = ["all", "odd", "even", "a", "b", "c", "d", "e"];

const groupOf = ([key, size]) => ({
  key,
  make: () =>
    Array.from({ length: size }, (_, at) => ({ kind: "said", path: `${key} ${at}`, time: "", passages: [], words: [["all"], [at % 2 ? "odd" : "even"], ...(at % 3 ? [] : [[key]])] })),
});

function contentOf(subjects) {
  const found = (term) => Array.from(subjects.postings.of(term), (posting) => posting >>> COUNT_BITS).map((slot) => `${subjects.candidate(slot).path}: ${subjects.lengths[slot]}`);
  return [subjects.lengths.length, TERMS.map((term) => found(term).sort())];
}

test("an index that is built on an earlier one finds what a new one finds", async () => {
  // Adds, settles, drops a recent group, drops a settled one, and empties it.
  const steps = [{ a: 3 }, { a: 3, b: 600 }, { a: 3, b: 600, c: 2, d: 0 }, { a: 3, b: 600, c: 2, e: 4 }, { a: 3, b: 600, e: 4, d: 1 }, { b: 600, d: 1, c: 5 }, {}, { a: 1 }];
  let subjects;
  for (const step of steps) {
    const groups = Object.entries(step).map(groupOf);
    subjects = await Subjects.of(HEADER, groups, subjects);
    expect(contentOf(subjects)).toEqual(contentOf(await Subjects.of(HEADER, groups)));
    expect(subjects.postings.of("all")).toHaveLength(Object.values(step).reduce((sum, size) => sum + size, 0));
  }
});
