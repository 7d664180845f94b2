import type { Erased } from "../../api/archive";
import { EVENT_TIME } from "../../api/entry";
import { spanMs, UNIT_MS } from "../../platform/local-time";
import { clip, count } from "../../platform/strings";
import { flatten } from "../text/entry-text";

const USUAL_MINUTES = [5, 15, 30, 60];
const MOST_MINUTES = 7 * 24 * 60;
const ITEMS_SHOWN = 5;

export interface FolderErasure {
  name: string;
  left?: string[];
  items: Erased["items"];
}

/** The usual spans, or the one that was typed, such as `45`, `2h` or `1h 30m`. */
export function minuteChoices(typed: string): number[] {
  if (typed.trim() === "") return USUAL_MINUTES;
  // The box asks for minutes, so a last number needs no unit.
  const minutes = Math.ceil((spanMs(typed.replace(/\d\s*$/, "$&m")) ?? 0) / UNIT_MS.m);
  return minutes >= 1 && minutes <= MOST_MINUTES ? [minutes] : [];
}

export function describeSpan(minutes: number): string {
  const unit = ["day", "hour"].find((each) => (minutes * UNIT_MS.m) % UNIT_MS[each[0]] === 0) ?? "minute";
  const amount = (minutes * UNIT_MS.m) / UNIT_MS[unit[0]];
  return `last ${amount === 1 ? unit : count(amount, unit)}`;
}

export function itemsIn(folders: FolderErasure[]): number {
  return folders.reduce((sum, { items }) => sum + items.length, 0);
}

export function eraseQuestion(folders: FolderErasure[], minutes: number): { message: string; detail: string } {
  const total = itemsIn(folders);
  const lines = folders.flatMap(({ name, items }) =>
    items.map(
      ({ text }) => `• ${folders.length > 1 ? `${name}: ` : ""}${clip(flatten(text.replace(/^#+ /, "").replace(EVENT_TIME, ":")), 70)}`,
    ),
  );
  const listed = [...lines.slice(-ITEMS_SHOWN), ...(total > ITEMS_SHOWN ? [`and ${total - ITEMS_SHOWN} more`] : [])];
  const shared = folders.flatMap(({ left = [] }) => left);
  const remains = shared.length > 0 ? ` So do these, which you shared from it: ${clip(shared.join(", "), 300)}.` : "";
  return {
    message: `Erase ${count(total, "item")} from the ${describeSpan(minutes)}?`,
    detail: `${listed.join("\n")}\n\nThis clears the records, the digests and the index of all that was recorded since then. Notes that you wrote stay.${remains} This cannot be undone.`,
  };
}
