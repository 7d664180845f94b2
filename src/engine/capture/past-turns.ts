import { readFileSync } from "node:fs";
import { isBlank } from "../records/blanked";
import { isRequest } from "../records/event-kinds";
import { parseEvents, type ParsedEvent } from "../records/record-format";
import type { Layout } from "../store/layout";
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
    const isPrompt = isRequest(event);
    if (event.time === until && isPrompt) hasBegun = false;
    else if (event.time < until && (isPrompt || event.time > since)) hasBegun = true;
    return hasBegun;
  }

  for (const record of recordsOf(layout, key)) {
    const lines = (record.uneditedText() ?? "").split("\n");
    // No rewind undoes what git did, and it may not undo an edit or a command either.
    const taken = parseEvents(lines).filter(({ event }) => isTakenBack(event) && event.type !== "git");
    if (taken.length === 0) continue;
    const gaps = taken.flatMap(({ event }) => (event.type === "message" ? [] : event.time));
    noteGaps(layout, gaps);
    for (const { startLine, endLine } of taken) lines.fill("", startLine - 1, endLine);
    record.rewrite(lines.join("\n"));
  }
}

/** The time of the newest event that a session's records still hold. Only under the capture lock. */
export function lastKeptTime(layout: Layout, key: string): number {
  const placed = recordsOf(layout, key).flatMap(({ file }) => parseEvents(readFileSync(file, "utf8").split("\n")));
  return placed.reduce((last, { event }) => (isBlank(event) ? last : Math.max(last, event.time)), 0);
}
