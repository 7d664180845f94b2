import { ROLES, type Entry } from "../../api/entry";
import { compareText } from "../../platform/strings";
import type { ItemTable } from "../index/item-table";
import { ComparedEntry } from "../language/likeness/copies";
import { eventsAmong } from "../records/turns";

export function isAnswerFromMemory(entry: Entry): boolean {
  return entry.role === "echo" && entry.speaker === "assistant";
}

/** By slot, the recorded answers from memory that may retell one of these entries, each with that entry. A long answer counts with all its pieces. */
export function answersQuoting(sources: () => Entry[], table: ItemTable): Map<number, Entry> {
  const echo = ROLES.indexOf("echo");
  const answers = table
    .living()
    .filter((slot) => table.columns.role[slot] === echo)
    .map((slot) => ({ slot, entry: table.item(slot).entry }))
    .filter(({ entry }) => isAnswerFromMemory(entry));
  if (answers.length === 0) return new Map();
  const originals = sources().flatMap((entry) => (isAnswerFromMemory(entry) ? [] : new ComparedEntry(entry)));
  const quotedBy = (piece: Entry): Entry | undefined => {
    const answer = new ComparedEntry(piece);
    return originals.find((original) => answer.mayQuote(original))?.entry;
  };
  const inOrder = answers
    .map(({ entry }) => entry)
    .sort((one, other) => compareText(one.path, other.path) || one.position - other.position);
  const slots = new Map(answers.map(({ slot, entry }) => [entry, slot]));
  return new Map(
    eventsAmong(inOrder).flatMap(({ pieces }) => {
      const quoted = pieces.map(quotedBy).find(Boolean);
      return quoted ? pieces.map((piece) => [slots.get(piece) as number, quoted] as const) : [];
    }),
  );
}
