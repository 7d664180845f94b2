import type { LatestRequest, NewestEntry } from "../../api/curation";
import { causeOf } from "../../platform/errors";
import { compareText } from "../../platform/strings";
import { settleEach } from "../../tools/folders";
import { isCallersFault } from "../../tools/trouble";
import type { MemoryRoot } from "../roots/memory-root";
import { canStart } from "../roots/root-state";
import { parseQuery } from "../search/query-filters";
import { searchRemarks } from "../search/search-remarks";
import { searchRoots } from "../search/search-roots";
import { searchTitle } from "../search/search-rows";
import { NO_MEMORY, type Remark } from "../status/remedies";
import { entryCard, hitCard } from "./cards";
import type { Card, Results, ResultsRequest } from "./messages";

type NewestCard = Card & { entry: NewestEntry };

const LEADING_INSIGHTS = 3;

/** A filter that is typed into the query wins over the one that is chosen beside it. */
export async function findResults(roots: readonly MemoryRoot[], { query, limit, layer, agent, since }: ResultsRequest): Promise<Results> {
  const request = { layer, agent, since, ...parseQuery(query), limit };
  if (request.query.trim() === "") return latestResults(roots, request);
  const findings = await searchRoots(roots, { ...request, typing: true });
  return {
    summary: findings.answers.some(({ result }) => result) ? searchTitle(findings) : "",
    cards: findings.found.map(({ root, hit }) => hitCard(root, hit)),
    remarks: searchRemarks(findings.answers),
    more: findings.more,
  };
}

async function latestResults(roots: readonly MemoryRoot[], request: LatestRequest): Promise<Results> {
  const { layer, agent, session, since, until, limit } = request;
  const failures = new Map<MemoryRoot, string>();
  const places = roots.map((root) => ({ root }));
  const latest = async (layer: string, most = limit + 1): Promise<NewestCard[]> => {
    const answers = await settleEach(places, ({ root }) =>
      root.memory.call("newest", { agent, session, since, until, layer, limit: most }),
    );
    for (const { root, result, error } of answers) {
      // A filter that cannot be read is no fault of one folder.
      if (isCallersFault(error)) throw error;
      if (!result) failures.set(root, causeOf(error));
    }
    return answers
      .flatMap(({ root, result = [] }) =>
        result.map((entry) => ({ ...entryCard(root, entry, entry.layer === "raw" ? "reference" : "snippet"), entry })),
      )
      .sort((a, b) => compareText(b.entry.timestamp, a.entry.timestamp))
      .slice(0, most);
  };
  // Unless a filter asks for them, or nothing else is of that time, digests and raw records would crowd out the rest.
  const asked = layer ?? (agent || session ? "digest,raw" : undefined);
  const cards = asked ? await latest(asked) : withInsights(await latest("note"), await latest("insights", LEADING_INSIGHTS));
  if (cards.length === 0 && !asked && (since ?? until)) cards.push(...(await latest("digest,raw,commit")));
  const remarks = roots.filter(canStart).map(({ path }): Remark => ({ ...NO_MEMORY, folder: path }));
  for (const [{ path }, cause] of failures)
    remarks.push({ severity: "error", lead: "Could not read this memory", text: cause, folder: path, remedy: "status" });
  if (cards.length === 0 && remarks.length === 0) remarks.push(nothingYet(roots, Boolean(asked ?? since ?? until)));
  return {
    summary: cards.length > 0 ? "Latest in memory" : "",
    cards: cards.slice(0, request.limit),
    remarks,
    more: cards.length > request.limit,
  };
}

/** Key findings repeat the most important lessons. */
function withInsights(notes: Card[], insights: NewestCard[]): Card[] {
  return [...insights, ...notes.filter((note) => !insights.some(({ entry }) => entry.copyOf === note.entry.id))];
}

function nothingYet(roots: readonly MemoryRoot[], isFiltered: boolean): Remark {
  if (isFiltered) return { severity: "info", text: "Nothing matches these filters." };
  if (roots.some(({ status }) => status?.entries)) return { severity: "info", text: "Nothing recent to list here. Type to search." };
  const text = "Nothing is remembered yet. Save a note, or put Markdown files in the memory folder.";
  return { severity: "info", text, folder: roots[0]?.path, remedy: "remember" };
}
