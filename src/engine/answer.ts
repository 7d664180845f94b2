import { setTimeout as sleep } from "node:timers/promises";
import type { SearchRequest, SearchResult } from "./core/api";
import { causeOf } from "./core/errors";
import type { Parts } from "./parts";
import { Trace } from "./pipeline/trace";
import { adviceFor } from "./search/hits";
import { queryOf } from "./search/query";
import { searchIndex } from "./search/search-index";

/** How long a one-off search spends on entries that have no vector yet. */
const EMBEDDING_BUDGET_MS = 2000;
/** How long a search in a running editor waits for the index, and then reads Markdown. */
const PATIENCE_MS = 1000;

/** Hybrid, else by keyword, else straight from the Markdown. */
export async function search(request: SearchRequest, parts: Parts, background: boolean): Promise<SearchResult> {
  const { settings, upkeep, meaning } = parts;
  const query = await queryOf(request, { limit: settings["retrieval.limit"], now: parts.now() });
  const fromMarkdown = async (reason: string, budgetMs: number): Promise<SearchResult> => {
    const [{ searchMarkdown }, reader] = await Promise.all([import("./search/search-markdown"), parts.reader()]);
    return searchMarkdown(query, { files: parts.scan().files, reader, decisions: parts.ledger.decisions(), settings, reason, budgetMs });
  };

  const trace = new Trace();
  try {
    const isCurrent = upkeep.built && (request.assumeCurrent || (background && query.typing && !upkeep.stale));
    if (!isCurrent) {
      const synced = upkeep.sync({ trace });
      await (background ? Promise.race([synced, sleep(PATIENCE_MS, undefined, { ref: false })]) : synced);
      if (!upkeep.built) return await fromMarkdown("The index is still being built.", PATIENCE_MS);
      if (!background) await meaning.complete({ persist: upkeep.mayWrite, budgetMs: EMBEDDING_BUDGET_MS });
    }
    if (query.text.trim() === "") {
      const searched = parts.catalog.collection.table.count - parts.standing.hidden().size;
      return { ...meaning.report(), hits: [], searched, corrections: [], advice: searched ? "Type words to search for." : adviceFor([], { searched, total: 0 }, false) };
    }
    const catchingUp = upkeep.progress?.phase === "reading";
    const result = await searchIndex(query, trace, parts);
    if (catchingUp) result.reason = `The index is still catching up with changed files. ${result.reason ?? ""}`.trim();
    return request.explain ? { ...result, explain: trace.steps } : result;
  } catch (error) {
    return fromMarkdown(`The index failed (${causeOf(error)}). Rebuilding it may help.`, Infinity);
  }
}
