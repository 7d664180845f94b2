import { lastHeadingOf, type Entry } from "../../api/entry";
import type { Hit } from "../../api/search";
import { count } from "../../platform/strings";
import type { SearchedTerm } from "./query";
import { matchesIn } from "./snippet";

/** A table with fewer rows is read at a glance. */
const LEAST_ROWS = 9;
const RULE = /^[\s|:]*-[\s|:-]*$/;

/** The text with only the rows that match of each long table. Nothing, if that leaves out none. */
export function withMatchingRows({ text, title }: Entry, terms: SearchedTerm[]): Pick<Hit, "abridged"> {
  if (!text.includes("|")) return {};
  const startsInTable = lastHeadingOf(title).includes("|");
  const abridged = text.replace(/^[^|\n]*\|.*(?:\n[^|\n]*\|.*)+/gm, (table, at: number) => {
    const lines = table.split("\n");
    const header = RULE.test(lines[1]) ? lines.splice(0, 2) : [];
    if (lines.length < LEAST_ROWS || !(header.length > 0 || (at === 0 && startsInTable))) return table;
    const found = lines.map((row) => new Set(matchesIn(row, terms).map(({ term }) => term)));
    // A word that most rows have singles out none.
    const telling = terms.filter((term) => found.filter((own) => own.has(term)).length <= lines.length / 2);
    const rows = lines.filter((_, row) => telling.some((term) => found[row].has(term)));
    const left = lines.length - rows.length;
    return rows.length > 0 && left > 1 ? [...header, ...rows, `… ${count(left, "more row")}`].join("\n") : table;
  });
  return abridged === text ? {} : { abridged };
}
