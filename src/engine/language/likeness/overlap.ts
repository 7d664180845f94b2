// Every comparison of two texts is in this folder, in one file for each question:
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
