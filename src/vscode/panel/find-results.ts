import type { SearchRequest } from "../../engine/core/api";
import { causeOf } from "../../engine/core/errors";
import { canStart } from "../roots/root-state";
import { parseQuery } from "../search/query-filters";
import { searchRoots, type SearchableRoot } from "../search/search-roots";
import { searchTitle } from "../search/search-rows";
import { entryCard, hitCard, searchRemarks, startRemark, type FolderState } from "./cards";
import type { Card, Remark, Results, ResultsRequest } from "./messages";

type Root = SearchableRoot & FolderState;

const LATEST_PER_FILE = 2;

/** A filter that is typed into the query wins over the one that is chosen beside it. */
export async function findResults(roots: readonly Root[], { query, limit, layer, agent, since }: ResultsRequest): Promise<Results> {
  const request = { layer, agent, since, ...parseQuery(query), limit };
  if (request.query.trim() === "") return latestResults(roots, request);
  const findings = await searchRoots(roots, { ...request, typing: true });
  return {
    summary: findings.answers.some(({ result }) => result) ? searchTitle(findings) : "",
    cards: findings.found.map(({ root, hit }) => hitCard(root, hit)),
    remarks: searchRemarks(findings),
    more: findings.more && !findings.found.at(-1)?.hit.weak,
  };
}

async function latestResults(roots: readonly Root[], request: SearchRequest & { limit: number }): Promise<Results> {
  const remarks = roots.filter(canStart).map(startRemark);
  const failed = (root: Root, error: unknown): Card[] => {
    remarks.push({
      severity: "error",
      text: `Could not read this memory: ${causeOf(error)}`,
      folder: root.folder.uri.fsPath,
      remedy: "status",
    });
    return [];
  };
  const lists = await Promise.all(roots.map((root) => latestCards(root, request).catch((error: unknown) => failed(root, error))));
  const cards = lists.flat().sort((a, b) => b.entry.timestamp.localeCompare(a.entry.timestamp));
  if (cards.length === 0 && remarks.length === 0) remarks.push(nothingYet(roots));
  return {
    summary: cards.length > 0 ? "Latest in memory" : "",
    cards: cards.slice(0, request.limit),
    remarks,
    more: cards.length > request.limit,
  };
}

function nothingYet(roots: readonly Root[]): Remark {
  if (roots.some(({ status }) => status?.entries))
    return { severity: "info", text: "Nothing recent to list here. Type to search, or change the filters." };
  const text = "Nothing is remembered yet. Save a note, or put Markdown files in the memory folder.";
  return { severity: "info", text, folder: roots[0]?.folder.uri.fsPath, remedy: "remember" };
}

/** A few entries from each of the newest files. Unless a filter asks for them, digests and raw records would crowd out the rest. */
async function latestCards(root: Root, { layer, agent, session, since = "", limit }: SearchRequest & { limit: number }): Promise<Card[]> {
  const layers = layer?.split(",") ?? (agent || session ? ["digest", "raw"] : ["note", "insights"]);
  const isRecent = ({ timestamp }: { timestamp: string }): boolean => !(Date.parse(timestamp) < Date.parse(since));
  const same = (wanted?: string, label?: string): boolean => !wanted || wanted.toLowerCase() === label?.toLowerCase();
  const files = (await root.memory.call("files"))
    .filter((file) => layers.includes(file.layer) && file.entries > 0 && isRecent(file))
    .sort((a, b) => b.timestamp.localeCompare(a.timestamp));
  const cards: Card[] = [];
  for (const { path } of files) {
    if (cards.length > limit) break;
    const entries = (await root.memory.call("entries", path))
      .filter(
        (entry) => entry.text.trim() && !entry.supersededBy && isRecent(entry) && same(agent, entry.agent) && same(session, entry.session),
      )
      .sort((a, b) => b.timestamp.localeCompare(a.timestamp));
    cards.push(
      ...entries.slice(0, LATEST_PER_FILE).map((entry) => entryCard(root, entry, entry.layer === "raw" ? "reference" : "snippet")),
    );
  }
  return cards;
}
