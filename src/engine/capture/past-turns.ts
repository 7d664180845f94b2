import { readFileSync } from "node:fs";
import { parseSection, SECTION, type ParsedEvent } from "../records/record-format";
import type { Layout } from "../store/layout";
import { SpareFolder } from "../store/spare-folder";
import { noteGaps } from "./gaps";
import { recordsOf } from "./session-state";

/** Blanks a session's rewound turns, so that no other line moves. A record that someone has edited is theirs. Only under the capture lock. */
export function takeBackTurns(layout: Layout, key: string, range: { since: Date; until: Date }): void {
  const [since, until] = [range.since, range.until].map((time) => Math.floor(time.getTime() / 1000) * 1000);
  let hasBegun = false;

  // Records tell time to the second, so in the first and the last second it is the person's message that divides two turns.
  function isTakenBack(event: ParsedEvent): boolean {
    // A prompt's hook may run just before its transcript is stamped.
    if (event.time < since - 1000 || event.time > until) return false;
    const isPrompt = event.type === "message" && event.role === "user";
    if (event.time === until && isPrompt) hasBegun = false;
    else if (event.time < until && (isPrompt || event.time > since)) hasBegun = true;
    return hasBegun;
  }

  for (const record of recordsOf(layout, key)) {
    const text = record.uneditedText() ?? "";
    const gaps: number[] = [];
    const left = text.replace(SECTION, (section) => {
      const event = parseSection(section);
      // No rewind undoes what git did, and it may not undo an edit or a command either.
      if (!event || !isTakenBack(event) || event.type === "git") return section;
      if (event.type !== "message") gaps.push(event.time);
      return section.replace(/[^\n]+/g, "");
    });
    if (left === text) continue;
    noteGaps(layout, gaps);
    record.rewrite(left);
    SpareFolder.of(layout)?.keep(`raw/${record.name}`);
  }
}

/** The time of the newest event that a session's records still hold. Only under the capture lock. */
export function lastKeptTime(layout: Layout, key: string): number {
  const sections = recordsOf(layout, key).flatMap(({ file }) => readFileSync(file, "utf8").match(SECTION) ?? []);
  return sections.reduce((last, section) => Math.max(last, parseSection(section)?.time ?? 0), 0);
}
