import { LAYERS, type Entry, type Layer } from "../../api/entry";
import type { SearchRequest } from "../../api/search";
import { MemoryError } from "../../platform/errors";
import { isAgent, isSameSession, passesIsolation, sessionSeenBy, type IsolationServices } from "../store/isolation";
import { parseTime } from "../text/parse-time";

export interface Filter {
  layers?: Layer[];
  agent?: string;
  session?: string;
  /** Milliseconds, both included. */
  since?: number;
  until?: number;
  /** Only people's notes and this session. Empty when there is no session. */
  isolatedTo?: string;
  /** Leaves out what this agent did in this session. */
  except?: { agent: string; session: string };
  acceptsPath?: (path: string) => boolean;
  /** For a structure that asks one part of itself. */
  acceptsSlot?: (slot: number) => boolean;
}

const LAYER_ALIASES = new Map<string, Layer>([
  ["notes", "note"],
  ["insight", "insights"],
  ["digests", "digest"],
  ["commits", "commit"],
  ["l0", "raw"],
  ["l1", "digest"],
  ["l2", "insights"],
]);

export function filterOf({ layer, agent, session, since, until }: Omit<SearchRequest, "query">, now: Date): Filter {
  const filter = {
    layers: layer ? layer.split(",").map(parseLayer) : undefined,
    agent: agent?.trim() || undefined,
    session: session?.trim() || undefined,
    since: since ? parseTime(since, now).since : undefined,
    until: until ? parseTime(until, now).until : undefined,
  };
  if ((filter.since ?? -Infinity) > (filter.until ?? Infinity))
    throw new MemoryError("usage", `The start, "${since}", is after the end, "${until}".`);
  return filter;
}

/** What a list's request asks for, within what its caller may see. */
export function filterSeenBy(request: Omit<SearchRequest, "query">, services: IsolationServices & { now: () => Date }): Filter {
  return isolated(filterOf(request, services.now()), request.callerSession, services);
}

/** Under `isolateBySession`, a filter's session says which one is the caller's, and no longer shuts out people's notes. */
export function isolated(filter: Filter, caller: string | undefined, services: IsolationServices): Filter {
  const isolatedTo = sessionSeenBy(caller ?? filter.session, services);
  return isolatedTo === undefined ? filter : { ...filter, session: undefined, isolatedTo };
}

export function hasFilters(filter: Filter): boolean {
  return Object.values(filter).some((each) => each !== undefined);
}

export function passes(entry: Pick<Entry, "path" | "layer" | "agent" | "session" | "timestamp">, filter: Filter): boolean {
  return passesLabels(entry, filter) && filter.acceptsPath?.(entry.path) !== false && passesTime(Date.parse(entry.timestamp), filter);
}

export function passesLabels(each: Pick<Entry, "layer" | "agent" | "session">, filter: Filter): boolean {
  return (filter.layers?.includes(each.layer) ?? true) && passesWho(each, filter);
}

export function passesTime(time: number, { since = -Infinity, until = Infinity }: Filter): boolean {
  return time >= since && time <= until;
}

/** The part of a filter that is about agents and sessions. */
export function passesWho(
  each: Partial<Pick<Entry, "layer" | "agent" | "session">>,
  { agent, session, isolatedTo, except }: Filter,
): boolean {
  if (except && isSameSession(except.session, each.session) && isAgent(except.agent, each.agent)) return false;
  return passesIsolation(isolatedTo, each) && isAgent(agent, each.agent) && (!session || isSameSession(session, each.session));
}

function parseLayer(text: string): Layer {
  const name = text.trim().toLowerCase();
  const layer = LAYERS.find((each) => each === name) ?? LAYER_ALIASES.get(name);
  if (!layer) throw new MemoryError("usage", `Unknown layer: "${text}". The choices are ${LAYERS.join(", ")}.`);
  return layer;
}
