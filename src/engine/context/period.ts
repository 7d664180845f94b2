import type { Entry } from "../../api/entry";
import { dayOf } from "../../api/labels";
import { count } from "../../platform/strings";
import type { SearchOutcome } from "../search/hits";
import { tokensIn } from "../text/count-tokens";
import type { ContextBuilder } from "./context-builder";
import { quoteLines } from "./render";

/** The sessions of the period that a query asks about, oldest first, of so many in all. */
export type PeriodSessions = Pick<SearchOutcome, "found" | "sessions">;

/** For the section's heading, and for saying what is left out. */
const SPARE_TOKENS = 40;

/** Every session in a line before any in full. If even those do not fit, the largest, and how many are left out. */
export function addSessions(draft: ContextBuilder, { found, sessions: total = 0 }: PeriodSessions, room: number): void {
  const costOf = (entry: Entry, text: string): number => tokensIn(quoteLines({ entry, section: "sessions", text, isBare: true }));
  const told = found.flatMap(({ item: { entry }, session }) => {
    const lineOf = (outcome: string): string => [`${dayOf(entry)} ${entry.title}`, outcome].filter(Boolean).join(" → ");
    return session ? { entry, ...session, brief: lineOf(session.outcome), full: lineOf(entry.text) } : [];
  });
  const lines = new Map<Entry, string>();
  let left = room - SPARE_TOKENS;
  for (const form of ["brief", "full"] as const) {
    for (const each of told.toSorted((one, other) => one.bySize - other.bySize)) {
      const before = lines.get(each.entry);
      const cost = costOf(each.entry, each[form]) - (before ? costOf(each.entry, before) : 0);
      if (cost > left) continue;
      lines.set(each.entry, each[form]);
      left -= cost;
    }
    if (lines.size < told.length) break;
  }
  const shown = told.filter(({ entry }) => lines.has(entry));
  const more = total > shown.length ? `\n(No room for ${count(total - shown.length, "smaller session")}. Ask about a shorter period.)` : "";
  for (const [at, { entry }] of shown.entries())
    draft.add(entry, "sessions", { tokens: draft.left }, `${lines.get(entry)}${at === shown.length - 1 ? more : ""}`);
}
