import { ROLES, type Entry } from "../../api/entry";
import { compareText } from "../../platform/strings";
import type { ItemTable } from "../index/item-table";
import { ComparedEntry } from "../language/likeness/copies";
import { eventsAmong } from "../records/turns";

export function isAnswer(entry: Entry): boolean {
  return entry.role === "echo" && entry.speaker === "assistant";
}

/** The slots of the recorded answers from memory that may retell one of these entries. A long answer counts with all its pieces. */
export function answersQuoting(sources: () => Entry[], table: ItemTable): number[] {
  const echo = ROLES.indexOf("echo");
  const answers = table
    .living()
    .filter((slot) => table.columns.role[slot] === echo)
    .map((slot) => ({ slot, entry: table.item(slot).entry }))
    .filter(({ entry }) => isAnswer(entry));
  if (answers.length === 0) return [];
  const originals = sources().flatMap((entry) => (isAnswer(entry) ? [] : new ComparedEntry(entry)));
  const quotes = (answer: ComparedEntry): boolean => originals.some((original) => answer.mayQuote(original));
  const inOrder = answers
    .map(({ entry }) => entry)
    .sort((one, other) => compareText(one.path, other.path) || one.position - other.position);
  const quoting = new Set(
    eventsAmong(inOrder).flatMap(({ pieces }) => (pieces.some((entry) => quotes(new ComparedEntry(entry))) ? pieces : [])),
  );
  return answers.filter(({ entry }) => quoting.has(entry)).map(({ slot }) => slot);
}
