// Every comparison of two texts is in this folder, in one file for each question:
//   overlap       How many terms do they share? The measure that the others and the ranking use.
//   numbers       Do they give other numbers?
//   retelling     Does a shorter or reworded text stay true to its source?
//   copies        Is one entry a copy or a quotation of another?
//   paraphrase    Do two statements give one fact?
//   already-said  Does a lesson repeat or reverse another?
// Only whether an entry was merely edited is asked below this layer, by the store, in text/typos.ts.

/** The cosine of two sets. */
export function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return Math.sqrt(shareIn(one, other) * shareIn(other, one));
}

/** How much of `part` is in `whole`. */
export function shareIn(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return part.size && [...part].filter((term) => whole.has(term)).length / part.size;
}

/** Equal for texts that differ only in case, spacing and marks. */
export function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
