import { headingsOver } from "../../api/entry";
import { bodyOf, indexedText, type Item } from "../index/item";
import { anySentenceDiffers, keepsDetails } from "../language/likeness/retelling";
import { termsOf } from "../language/terms";
import { withoutTimes } from "../records/events/exec";
import { headingOf, roleOf } from "../records/roles";

/** Its own text if that is a part of its entry. A summary or a list of facts leaves things out, so there it is the whole entry. */
export function itemStatementOf({ text, entry }: Item): string {
  if (roleOf(entry) === "action") return withoutTimes(entry.text);
  return text !== undefined && entry.text.includes(text) ? text : bodyOf({ entry });
}

/** Whether the two have one kind of source and one speaker, and `other` has all that the headings of `item` say. */
export function sharesSubject(item: Item, other: Item): boolean {
  const [{ entry }, { entry: facing }] = [item, other];
  if (entry.layer !== facing.layer || entry.agent !== facing.agent || roleOf(entry) !== roleOf(facing)) return false;
  if (entry.layer === "raw") return headingOf(entry) === headingOf(facing);
  const known = termsOf(indexedText({ entry: facing }));
  const headings = headingsOver(entry).replace(/\d{4}-\d\d-\d\d/g, "");
  return [...termsOf(headings)].every((term) => known.has(term));
}

/** Whether `other` can stand for `item` with no number, name, negation or command lost. Neither a cosine nor a chat model sees those well. */
export function canStandFor(other: Item, item: Item): boolean {
  if (!sharesSubject(item, other)) return false;
  const [text, facing] = [itemStatementOf(item), itemStatementOf(other)];
  return text === facing || (roleOf(item.entry) !== "action" && keepsDetails(facing, text) && !anySentenceDiffers(text, facing));
}
