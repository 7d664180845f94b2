import type { Filters } from "../../api/archive";
import { LAYERS, type Entry } from "../../api/entry";
import { LAYER_LABELS, RECENT_PERIODS } from "../../api/labels";

const KEYS = ["layer", "agent", "session", "since", "until"] as const;
const KEY = String.raw`(?<=^|\s)(${KEYS.join("|")}):`;
const FILTER = new RegExp(String.raw`${KEY}(?:"([^"]+)"|([^\s":]\S*))(?=\s|$)`, "g");
const UNFINISHED = new RegExp(String.raw`${KEY}(\S*)$`);

type FilterKey = (typeof KEYS)[number];
export type FilteredQuery = Filters & { query: string };

export interface FilterChoice {
  token: string;
  meaning: string;
}

/** Takes filters such as `layer:raw` and `since:"last week"` out of the typed text. */
export function parseQuery(text: string): FilteredQuery {
  const filters: Filters = {};
  const query = text.replace(FILTER, (_token, key: FilterKey, quoted?: string, bare?: string) => {
    filters[key] = quoted ?? bare;
    return "";
  });
  // A space at the end stays, since it tells the engine that the last word is finished.
  return { ...filters, query: query.replace(/ {2,}/g, " ").trimStart() };
}

/** The filters to offer, with the agents and sessions of the entries in view. */
export function filterChoices(seen: Pick<Entry, "agent" | "session">[]): FilterChoice[] {
  const named = (key: "agent" | "session"): FilterChoice[] => [
    ...[...new Set(seen.flatMap((entry) => entry[key] ?? []))].map((name) => ({
      token: `${key}:${/\s/.test(name) ? `"${name}"` : name}`,
      meaning: `Only this ${key}`,
    })),
    { token: `${key}:`, meaning: `Type the name of one ${key}` },
  ];
  return [
    ...LAYERS.map((layer) => ({ token: `layer:${layer}`, meaning: LAYER_LABELS[layer].meaning })),
    ...Object.entries(RECENT_PERIODS).map(([since, meaning]) => ({ token: `since:${since}`, meaning })),
    { token: "until:", meaning: "Type a date such as 2026-03-01, or a span such as 90d" },
    ...named("agent"),
    ...named("session"),
  ];
}

/** The choices that finish a filter which is still being typed. */
export function completions(text: string, choices: FilterChoice[]): FilterChoice[] {
  const typed = UNFINISHED.exec(text)?.[0];
  if (!typed) return [];
  return choices.filter(({ token }) => token.startsWith(typed) && (token !== typed || token.endsWith(":")));
}

/** The text with this filter in place of any other of its kind. One that lacks its value goes last, where the cursor is. */
export function withFilter(text: string, token: string): string {
  const key = token.slice(0, token.indexOf(":"));
  const drop = (found: string, foundKey: string): string => (foundKey === key ? "" : found);
  const rest = text.replace(FILTER, drop).replace(UNFINISHED, drop).replace(/ {2,}/g, " ").trim();
  return `${rest} ${token}${token.endsWith(":") ? "" : " "}`.trimStart();
}
