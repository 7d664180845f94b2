import type { Mode } from "./api";
import type { Entry, MarkedEntry } from "./entry";
import { localClock, localDay } from "./local-time";
import { oneLine } from "./strings";

export const MODE_NAMES: Record<Mode, string> = {
  hybrid: "by keyword and meaning",
  keyword: "by keyword only",
  markdown: "straight from the Markdown",
};

/** `2026-02-11`, or empty for a note that gives no date. */
export function dayOf({ timestamp, undated }: Pick<Entry, "timestamp" | "undated">): string {
  return undated ? "" : localDay(new Date(timestamp));
}

/** `14:05`, on the user's clock. */
export function minuteOf(date: Date): string {
  return localClock(date).slice(0, 5);
}

/** Why an entry may not hold, for a reader who can follow an id. The gravest comes first. */
export function cautionsOn({ supersededBy, disputedBy, staleReason }: MarkedEntry, idPrefix = ""): string[] {
  return [
    supersededBy && `superseded by ${idPrefix}${supersededBy}`,
    disputedBy && `disputed by ${idPrefix}${disputedBy}`,
    staleReason && `stale: ${oneLine(staleReason, 200).replace(/\.$/, "")}`,
  ].flatMap((caution) => caution || []);
}
