import { dayOf, factsLine, markNames, matchLabel, MODE_NAMES } from "../../api/labels";
import type { Hit } from "../../api/search";
import { describeCorrections, searchedIn } from "../../api/search-text";
import { clip, oneLine } from "../../platform/strings";
import { canStart } from "../roots/root-state";
import { REMEDIES, type Remedy, type Remark } from "../status/remedies";
import { flatten, nameOf } from "../text/entry-text";
import { inert } from "../text/plain-text";
import type { FilterChoice } from "./query-filters";
import { folderRemarks, missRemark } from "./search-remarks";
import { resultsOf, type MergedResults, type RootHit } from "./search-roots";

/** A row shows about 90 Latin letters, and a Chinese character is as wide as two. */
const VISIBLE_COLUMNS = 70;
const LEAD_CHARACTERS = 16;
const LONGEST_DETAIL = 1000;

export type RowAction =
  ({ type: "open" } & RootHit) | { type: "more" } | { type: "filter"; token: string } | { type: "remedy"; remedy: Remedy; folder?: string };

export interface SearchRow {
  label: string;
  description?: string;
  detail?: string;
  action?: RowAction;
}

/** What there is to say about the search follows the hits, unless none is close: then it is the news, and leads. */
export function searchRows({ answers, found, more }: MergedResults): SearchRow[] {
  const labelled = answers.length > 1;
  const hits = found.map((item) => hitRow(item, labelled));
  if (more) hits.push({ label: "$(ellipsis) Show more", action: { type: "more" } });
  const remarks = answers
    // Beside hits from elsewhere, a folder that has nothing needs no offer to start.
    .filter(({ root, result }) => !(canStart(root) && found.length > 0 && result?.hits.length === 0))
    .flatMap((answer) => folderRemarks(answer).map((remark) => remarkRow(remark, labelled ? answer.root.name : undefined)));
  const miss = missRemark(answers);
  if (!miss) return [...hits, ...remarks];
  // The cursor starts on the first row, where Enter should do nothing.
  const news = remarkRow({ ...miss, lead: found.length > 0 ? "No close match" : "Nothing found", remedy: undefined });
  return [news, ...remarks, ...(miss.remedy ? [remarkRow({ ...miss, text: "" })] : []), ...hits];
}

/** What may be opened unseen. With only weak hits, the user should see the list. */
export function closeHitIn(rows: readonly SearchRow[]): RowAction | undefined {
  return rows.find(({ action }) => action?.type === "open" && !action.hit.weak)?.action;
}

/** Always in view, however long the list. */
export function searchTitle({ answers }: MergedResults): string {
  const results = resultsOf(answers);
  if (results.length === 0) return "Search Memory";
  if (results.length === 1 && results[0].overview) return results[0].overview;
  const modes = new Set(results.filter((result) => result.searched > 0).map(({ mode }) => mode));
  const [mode = results[0].mode] = modes;
  const how = modes.size > 1 ? ", some by keyword only" : ` ${MODE_NAMES[mode]}`;
  const corrections = describeCorrections(results);
  return inert(`Searched ${searchedIn(results)}${how}${corrections ? `. ${corrections}` : ""}`);
}

export function filterRows(choices: FilterChoice[]): SearchRow[] {
  return choices.map(({ token, meaning }) => ({
    label: `$(filter) ${inert(token)}`,
    description: meaning,
    action: { type: "filter", token },
  }));
}

function hitRow({ root, hit }: RootHit, labelled: boolean): SearchRow {
  const facts = [
    ...markNames(hit),
    matchLabel(hit),
    labelled && root.name,
    hit.commit ? `commit ${hit.id} · ${dayOf(hit)}` : hit.recap ? dayOf(hit) : `${hit.path}:${hit.matchLine}`,
    hit.agent ?? hit.author,
  ];
  return {
    label: `$(${hit.commit ? "git-commit" : hit.recap ? "history" : hit.detail === "full" ? "note" : hit.detail === "snippet" ? "quote" : "link"}) ${inert(nameOf(hit))}`,
    description: inert(factsLine(facts)),
    detail: hit.detail === "reference" ? undefined : inert(detailOf(hit)),
    action: { type: "open", root, hit },
  };
}

/** The whole text, which the row shows on hover, or the snippet. Either starts close enough to the match for it to be seen. */
function detailOf(hit: Hit): string {
  const text = flatten(hit.detail === "full" ? hit.text : hit.snippet);
  const [first] = hit.highlights;
  const fromMatch = first ? flatten(hit.snippet.slice(first[0], first[1])) : "";
  const snippetAt = Math.max(0, text.indexOf(flatten(hit.snippet).replace(/^…\s*/, "").slice(0, 20)));
  const at = Math.max(0, text.indexOf(fromMatch, snippetAt));
  const columns = text.slice(0, at).replace(/[\u1100-\uffff]/g, "..").length;
  if (columns <= VISIBLE_COLUMNS) return clip(text, LONGEST_DETAIL);
  // A match near the end leaves room for more of what comes before it.
  const leadLength = Math.max(LEAD_CHARACTERS, VISIBLE_COLUMNS / 2 - (text.length - at));
  const lead = text.slice(at - leadLength, at).replace(/^\S* |^[\udc00-\udfff]/, "");
  return clip(`…${lead}${text.slice(at)}`, LONGEST_DETAIL);
}

function remarkRow({ severity, lead, text, folder, remedy }: Remark, folderName?: string): SearchRow {
  return {
    label: remedy && !lead ? `$(${REMEDIES[remedy].icon}) ${REMEDIES[remedy].title}` : `$(${severity}) ${lead}`,
    description: folderName && inert(folderName),
    detail: inert(oneLine(text)) || undefined,
    action: remedy && { type: "remedy", remedy, folder },
  };
}
