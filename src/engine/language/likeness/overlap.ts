// What two statements have to do with each other, in one file for each question:
//   overlap       How many terms do they share? The measure that the others and the ranking use.
//   numbers       Do they give other numbers?
//   retelling     Does a shorter or reworded text stay true to its source?
//   edits         Is this the same entry, a little edited?
//   copies        Is one entry a copy or a quotation of another?
//   paraphrase    Do two statements give one fact? group-claims asks that of many.
//   conflicts     Do two statements contradict each other?
//   changes       Does a later statement undo an earlier one?
//   settles       Does a statement settle an open item?
//   already-said  Does a lesson repeat or reverse another?
// `originalAmong`, `twinsOf`, `twinAmong`, `copyAmong` and `saidInTest` judge no likeness: they go by equal words, and stand beside what they look up.
// Finding the few among many that fit a query or a prompt takes an index, and is for ranking/ and delivery/subject-gate.ts.

/** The cosine of two sets. */
export function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return Math.sqrt(shareIn(one, other) * shareIn(other, one));
}

/** The share of all their terms that both have. Sets of unlike size score lower than in `overlap`. */
export function dice(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return one.size && (2 * countIn(one, other)) / (one.size + other.size);
}

/** How much of `part` is in `whole`. */
export function shareIn(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return part.size && countIn(part, whole) / part.size;
}

export function countIn(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of part) if (whole.has(term)) shared++;
  return shared;
}
