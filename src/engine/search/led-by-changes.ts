import type { Entry } from "../core/entry";
import type { Filter } from "../index/collection";
import { overtakenAmong, type OvertakenOptions } from "../notes/overtaken";
import { passes } from "./filters";
import type { Found } from "./hits";

/** A note that reports a change leads the one that it outdates, even when only the old wording matches. */
export async function ledByChanges(found: Found[], filter: Filter, options: OvertakenOptions): Promise<Found[]> {
  const leaders = new Map<string, Entry>();
  // The change may have been overtaken in its turn.
  for (let asked = found.map(({ item }) => item.entry); asked.length > 0;) {
    const overtaken = [...(await overtakenAmong(asked, options))].filter(([, { by, later }]) => later && passes(by, filter));
    for (const [id, { by }] of overtaken) leaders.set(id, by);
    asked = overtaken.map(([, { by }]) => by).filter(({ id }) => !leaders.has(id));
  }
  const [ordered, seen] = [[] as Found[], new Set<string>()];
  const add = (each: Found): void => {
    const { id } = each.item.entry;
    if (seen.has(id)) return;
    seen.add(id);
    const entry = leaders.get(id);
    if (entry) add({ ...each, matched: each.matched ?? each.item, item: { entry } });
    ordered.push(each);
  };
  found.forEach(add);
  return ordered;
}
