import type { FileEvent, MemoryEvent } from "../../../api/events";
import { splitLines } from "../../../platform/decode-text";
import { isFileLine, isNumbered, onlyChanges } from "../../../platform/diff-format";
import { textsOf, type CondensedEvent } from "../../records/event-kinds";
import { lineKey, STAND_IN, type WithheldText } from "./withheld-text";

/** Takes what is withheld out of what is kept of an event. It adds to `withheld` the lines that were made from those. */
export function screened(kept: CondensedEvent, given: MemoryEvent, withheld: WithheldText): CondensedEvent {
  if (withheld.isEmpty) return kept;
  if (kept.type === "file") return { ...kept, diff: screenedDiff(kept.diff, given as FileEvent, withheld) };
  return { ...kept, ...Object.fromEntries(textsOf(kept).map(([field, text]) => [field, withheld.hide(text)])) };
}

/** A pause can leave lines that we never saw, as in a stash or on another branch. After one, no unchanged line can be vouched for. */
export function withoutContext(kept: CondensedEvent): CondensedEvent {
  return kept.type === "file" ? { ...kept, diff: onlyChanges(kept.diff) } : kept;
}

function screenedDiff(diff: string, { path, ...given }: FileEvent, withheld: WithheldText): string {
  const linesOf = (text = ""): string[] => splitLines(text);
  const originals = [...linesOf(given.diff).map((line) => line.slice(1)), ...linesOf(given.before), ...linesOf(given.after)];
  const known = new Set(originals);
  let holdsAny: boolean | undefined;
  // A line that was masked or cut no longer has its hash, so it goes if it could have been a withheld one.
  const isWithheld = (text: string): boolean =>
    withheld.hasLine(text) ||
    (!known.has(text) && (holdsAny ??= originals.some((line) => withheld.hasLine(line) && withheld.hideWords(line) === line)));
  const mayQuotePart = !isNumbered(diff) && withheld.hasFile(path);

  const lines = diff.split("\n");
  const hidden = new Set(
    lines.filter((line) => isFileLine(line) && (isWithheld(line.slice(1)) || (mayQuotePart && line[0] !== "+" && lineKey(line.slice(1))))),
  );
  const removed = [...hidden].filter((line) => line[0] === "-");
  for (const line of lines.filter((each) => each[0] === "+" && removed.some((old) => mayCarryOver(old, each)))) {
    hidden.add(line);
    withheld.addLine(line.slice(1));
  }
  return lines.map((line) => (hidden.has(line) ? line[0] + STAND_IN : line)).join("\n");
}

/** Whether the new line keeps most of the old one's words, or any text that it had in quotes. */
function mayCarryOver(old: string, fresh: string): boolean {
  const words = old.match(/[\p{L}\p{N}]+/gu) ?? [];
  const kept = words.filter((word) => fresh.includes(word));
  const quoted = old.match(/"[^"]{3,}"|'[^']{3,}'/g) ?? [];
  return kept.join("").length * 2 > words.join("").length || quoted.some((text) => fresh.includes(text.slice(1, -1)));
}
