import { SOMEONE_ELSE, type MemoryEvent } from "../../api/events";
import type { CondensedEvent } from "../records/event-kinds";
import type { SeenEvents } from "./seen-events";

/** These stand among the ids of a session: once its transcript has been read, and once its hooks have recorded an event of a kind. */
const TRANSCRIPT = "\0transcript";
const hooked = (type?: string): string => `\0hooked ${type}`;

/** Whether a hook, a transcript, a fork of the session or another tool's copy has told of this event. It is known from now on. */
export function isSeen(event: MemoryEvent, kept: CondensedEvent | undefined, seen: SeenEvents, isHooked: boolean): boolean {
  const { id, session = "", origin, imported } = event;
  if (imported === "copy") return isCopyKnown(event, kept, seen);
  if (imported) seen.claim(session, TRANSCRIPT);
  if (isHooked) seen.claim(session, hooked(kept?.type));
  if (!id) return false;
  const isForked = origin !== undefined && !seen.claim(`\0${origin}`, id);
  if (!seen.claim(session, id) || isForked || (imported === "unless hooked" && seen.has(session, hooked(kept?.type)))) return true;
  return Boolean(imported) && wasCopied(event, kept, seen);
}

/** Whether an event of another tool's copy of a session is known. What the agent itself told of the session stands alone. */
function isCopyKnown(event: MemoryEvent, kept: CondensedEvent | undefined, seen: SeenEvents): boolean {
  const { session = "", id = "" } = event;
  if ([TRANSCRIPT, hooked("message")].some((mark) => seen.has(session, mark))) return true;
  // Anyone can write such a file, so it must not keep the person's own events out.
  if (event.type === "message" && Object.values<string>(SOMEONE_ELSE).includes(event.role))
    return seen.has(session, id) || !seen.claim(session, `\0someone else ${id}`);
  if (!seen.claim(session, id)) return true;
  const gist = gistOf(kept);
  for (let nth = 0; gist && !seen.claim(session, `\0copied ${nth} ${gist}`);) nth++;
  return false;
}

/** Whether a copy gave this new event of a transcript already. They have no id in common, so each of the copy's stands for one like it. */
function wasCopied({ session = "" }: MemoryEvent, kept: CondensedEvent | undefined, seen: SeenEvents): boolean {
  const gist = gistOf(kept);
  for (let nth = 0; gist && seen.has(session, `\0copied ${nth} ${gist}`); nth++) {
    if (seen.claim(session, `\0paired ${nth} ${gist}`)) return true;
  }
  return false;
}

/** A message needs none, since its id comes from its words. */
function gistOf(kept: CondensedEvent | undefined): string | undefined {
  if (kept?.type === "exec") return `exec ${kept.command}`;
  if (kept?.type === "todo") return `todo ${kept.text}`;
  return kept?.type === "file" ? `file ${kept.path}` : undefined;
}
