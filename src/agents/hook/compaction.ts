import { sizeIn, USUAL_ROOM, type MomentRequest, type Room } from "../../api/delivery";
import { claim, release } from "../../platform/claims";
import { DAY_MS } from "../../platform/local-time";
import type { HookEvent } from "../hosts/host";
import { readerOf } from "./moments";

/** For what the event that carries the playbook has to say itself. */
const KEPT_FREE = 1500;
const OWED_MS = 7 * DAY_MS;

/** Where no start follows a compaction, its warning is noted, and the reader's next prompt or call stands in. Gives the start that this event owes, once. */
export function startOwedAt(hook: HookEvent, workspace: string): MomentRequest | undefined {
  const { host, moment, session, subagent } = hook;
  if (!(host.lacksStartAfterCompaction || host.lastCompaction) || !session) return undefined;
  const key = JSON.stringify(["compacted", workspace, session, subagent]);
  const takesContext = ["start", "prompt", "before", "tool"].includes(moment);
  const found = takesContext && host.lastCompaction?.(hook);
  if (moment === "compaction" || (found && claim(key + found, OWED_MS))) claim(key, OWED_MS);
  // A start that does come gives the playbook itself.
  if (!takesContext || !release(key, OWED_MS) || moment === "start") return undefined;
  const { most, unit } = host.room ?? USUAL_ROOM;
  return { ...readerOf(hook), room: { most: most - KEPT_FREE, unit }, moment: subagent ? "subagent" : "start", hasLostContext: true };
}

export function roomAfter(told = "", room = USUAL_ROOM): Room {
  return { ...room, most: room.most - sizeIn(room, told && `${told}\n\n`) };
}
