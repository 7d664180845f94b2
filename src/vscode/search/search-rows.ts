import { dayOf, marksOn, MODE_NAMES } from "../../api/labels";
import type { Hit } from "../../api/memory";
import { mostTelling } from "../../api/merge-hits";
import { clip, count, oneLine } from "../../platform/strings";
import { canStart, type RootState } from "../roots/root-state";
import { flatten, nameOf } from "../text/entry-text";
import { inert } from "../text/plain-text";
import type { FilterChoice } from "./query-filters";
import type { MergedResults, RootHit, RootResult } from "./search-roots";

/** A row shows about 90 Latin letters, and a Chinese character is as wide as two. */
const VISIBLE_COLUMNS = 70;
const LEAD_CHARACTERS = 16;
const LONGEST_DETAIL = 1000;

export type RowAction<Root> =
  | ({ type: "open" } & RootHit<Root>)
  | { type: "more" | "status" | "add-folder" }
  | { type: "filter"; token: string }
  | { type: "start" | "switch-model"; root: Root };

export interface Row<Root> {
  label: string;
  description?: string;
  detail?: string;
  action?: RowAction<Root>;
}

/** What there is to say about the search follows the hits, unless none is close: then it is the news, and leads. */
export function searchRows<Root extends RootState>({ answers, found, more }: MergedResults<Root>): Row<Root>[] {
  const labelled = answers.length > 1;
  const hits = found.map((item) => hitRow(item, labelled));
  if (more) hits.push({ label: "$(ellipsis) Show more", action: { type: "more" } });
  const remarks = answers.flatMap((answer) => remarkRows(answer, labelled, found.length));
  const results = answers.flatMap(({ result }) => result ?? []);
  if (results.length === 0 || found.some(({ hit }) => !hit.weak)) return [...hits, ...remarks];
  const { advice } = mostTelling(results);
  return [
    { label: `$(info) ${found.length > 0 ? "No close match" : "Nothing found"}`, detail: advice && inert(advice) },
    ...remarks,
    { label: "$(new-folder) Add a folder to search…", action: { type: "add-folder" } },
    ...hits,
  ];
}

/** What may be opened unseen. With only weak hits, the user should see the list. */
export function closeHitIn<Root>(rows: readonly Row<Root>[]): RowAction<Root> | undefined {
  return rows.find(({ action }) => action?.type === "open" && !action.hit.weak)?.action;
}

/** Always in view, however long the list. */
export function searchTitle<Root>({ answers, found }: MergedResults<Root>): string {
  const results = answers.flatMap(({ result }) => result ?? []);
  if (results.length === 0) return "Search Memory";
  if (results.length === 1 && results[0].overview) return results[0].overview;
  const searched = results.reduce((sum, result) => sum + result.searched, 0);
  const modes = new Set(results.filter((result) => result.searched > 0).map(({ mode }) => mode));
  const [mode = results[0].mode] = modes;
  const how = modes.size > 1 ? ", some by keyword only" : ` ${MODE_NAMES[mode]}`;
  const fruitful = answers.filter(({ root }) => found.some((item) => item.root === root && !item.hit.weak));
  const corrections = fruitful.flatMap(({ result }) => result?.corrections ?? []);
  const tried = [...new Set(corrections.map(({ word, tried }) => `“${tried}” for “${word}”`))];
  return inert(`Searched ${count(searched, "entry", "entries")}${how}${tried.length > 0 ? ` · also tried ${tried.join(", ")}` : ""}`);
}

export function filterRows<Root>(choices: FilterChoice[]): Row<Root>[] {
  return choices.map(({ token, meaning }) => ({
    label: `$(filter) ${inert(token)}`,
    description: meaning,
    action: { type: "filter", token },
  }));
}

function hitRow<Root extends RootState>({ root, hit }: RootHit<Root>, labelled: boolean): Row<Root> {
  const facts = [
    ...marksOn(hit).map(({ name }) => name),
    hit.weak && "weak match",
    labelled && root.name,
    hit.commit ? `commit ${hit.id} · ${dayOf(hit)}` : hit.recap ? dayOf(hit) : `${hit.path}:${hit.matchLine}`,
    hit.agent ?? hit.author,
  ];
  return {
    label: `$(${hit.commit ? "git-commit" : hit.recap ? "history" : hit.detail === "full" ? "note" : hit.detail === "snippet" ? "quote" : "link"}) ${inert(nameOf(hit))}`,
    description: inert(facts.filter(Boolean).join(" · ")),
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

function remarkRows<Root extends RootState>({ root, result, failure }: RootResult<Root>, labelled: boolean, hits: number): Row<Root>[] {
  const description = labelled ? inert(root.name) : undefined;
  if (!result) return [{ label: "$(error) Could not search", description, detail: inert(oneLine(failure ?? "")) }];
  if (canStart(root)) {
    const detail = "This folder has no memory yet. Starting one also turns on search by meaning.";
    return hits > 0 && result.hits.length === 0
      ? []
      : [{ label: "$(add) Start memory", description, detail, action: { type: "start", root } }];
  }
  const rows: Row<Root>[] = [];
  if (result.suggestedModel) {
    const detail = "The model in use does not know this language. Switching is a large download.";
    rows.push({ label: "$(globe) Switch to the multilingual model", description, detail, action: { type: "switch-model", root } });
  }
  if (result.reason) {
    rows.push({
      label: `$(warning) Searched ${MODE_NAMES[result.mode]}`,
      description,
      detail: inert(result.reason),
      action: { type: "status" },
    });
  }
  return rows;
}
