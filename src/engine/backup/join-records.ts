import { splitLines } from "../../platform/decode-text";
import { HEADER_KEYS, parseHeader, sectionsOf } from "../records/record-format";
import { findFences, plainFields } from "../text/fields";

/**
 * The present record with the sections that only the carried one has, since a copy beside it would tell the others twice.
 * No line moves, so links hold: a section takes its old place if that was blanked, and else goes last. Nothing unless it is our record.
 */
export function joinRecords(present: string, carried: string): string | undefined {
  const [here, there] = [present, carried].map((text) => splitLines(text.trimEnd()));
  if (!parseHeader(here) && !parseHeader(there)) return undefined;
  const [lines, held] = [[...here], `\n${here.join("\n")}\n`];
  const close = findFences(there).close;
  // Front matter grows as a session goes on.
  const shift = findFences(here).close - close;
  if (shift === 0) for (let at = 0; at < close; at++) lines[at] ||= there[at];
  const [kept, given] = [lines, there].map((each) => plainFields(findFences(each).block));
  // A field that a person added has no free line, so the carried record goes beside.
  if ([...given.keys()].some((key) => !kept.has(key) && !HEADER_KEYS.includes(key))) return undefined;
  for (const { start, end } of sectionsOf(there, close + 1)) {
    const [section, place] = [there.slice(start, end), start + shift];
    if (held.includes(`\n${section.join("\n").trim()}\n`)) continue;
    // One blank line alone is no gap, but part of another section.
    const startsInGap = !lines[place - 1] || lines[place - 1] === there[start - 1];
    if (startsInGap && section.every((line, at) => !line || !lines[place + at] || lines[place + at] === line))
      section.forEach((line, at) => (lines[place + at] ||= line));
    else lines.push("", ...section);
  }
  const both = lines.join("\n").trimEnd();
  return both === here.join("\n") ? present : `${both}\n`;
}
