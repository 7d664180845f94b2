import { passes } from "../index/filters";
import { keywordText } from "../index/item";
import { evenTerms, type Query } from "../ranking/query";
import { coverage, matchesIn } from "../ranking/snippet";
import type { MarkdownNotes } from "../status/markdown-notes";
import { isAnswerFromMemory } from "../status/quoting-answers";
import { marksIn } from "../status/resolve-decisions";
import type { ParsedNote } from "../store/parse-note";
import type { RankedItem, SearchOutcome } from "./hits";

interface MarkdownSearchOptions {
  /** Why the index cannot answer. */
  reason: string;
  /** Stop reading after this long. */
  budgetMs: number;
}

/** The last resort: reads the notes themselves, newest first, and ranks entries by how many of the query's words they hold. */
export function searchMarkdown(query: Query, notes: MarkdownNotes, options: MarkdownSearchOptions): SearchOutcome {
  const terms = evenTerms(query.text);
  const deadline = performance.now() + options.budgetMs;
  const files = [...notes.files.values()].sort((one, other) => other.mtime - one.mtime);
  const found: RankedItem[] = [];
  const parsed = new Map<string, ParsedNote>();
  let [searched, total, read] = [0, 0, 0];
  for (; read < files.length && performance.now() < deadline; read++) {
    const note = notes.read(files[read].path);
    if (!note) continue;
    parsed.set(files[read].path, note);
    // Only the index can tell whether an answer retells something forgotten.
    for (const entry of note.entries.filter((each) => !isAnswerFromMemory(each))) {
      total++;
      if (!passes(entry, query.filter)) continue;
      searched++;
      const score = coverage(matchesIn(keywordText({ entry }), terms));
      if (score > 0) found.push({ item: { entry }, score });
    }
  }
  found.sort((one, other) => other.score - one.score || one.item.entry.text.length - other.item.entry.text.length);
  const resolved = notes.resolve(parsed);
  const best = found.slice(0, query.limit).map((each) => ({ ...each, marks: marksIn(resolved, each.item.entry) }));
  const reason = options.reason + (read < files.length ? ` Only the newest ${read} of ${files.length} files were read.` : "");
  return {
    mode: "markdown",
    reason,
    found: best,
    terms,
    successors: resolved.successors,
    searched,
    total,
    corrections: [],
    byMeaning: false,
  };
}
