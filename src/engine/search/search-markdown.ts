import type { SearchResult } from "../core/api";
import type { Entry } from "../core/entry";
import type { Settings } from "../core/settings";
import { keywordText } from "../index/item";
import type { Query } from "../pipeline/stages";
import { textPartOf } from "../store/entry-id";
import { subjectOf, type Decision } from "../store/ledger";
import type { NoteReader } from "../store/read-note";
import type { NoteFile } from "../store/scan";
import { queryTerms } from "../text/query-terms";
import { passes } from "./filters";
import { adviceFor, toHits, type Found } from "./hits";
import { coverage, matchesIn } from "./snippet";

export interface MarkdownSearchOptions {
  files: Map<string, NoteFile>;
  reader: NoteReader;
  decisions: Decision[];
  settings: Settings;
  /** Why the index cannot answer. */
  reason: string;
  /** Stop reading after this long. */
  budgetMs: number;
}

/** The last resort: reads the notes themselves, newest first, and ranks entries by how many of the query's words they hold. */
export function searchMarkdown(query: Query, options: MarkdownSearchOptions): SearchResult {
  const words = queryTerms(query.text);
  const terms = words.map((term) => ({ ...term, share: 1 / words.length }));
  const deadline = performance.now() + options.budgetMs;
  const files = [...options.files.values()].sort((one, other) => other.mtime - one.mtime);
  const found: Found[] = [];
  let [searched, total, read] = [0, 0, 0];
  for (; read < files.length && performance.now() < deadline; read++) {
    for (const entry of visibleEntries(files[read], options)) {
      total++;
      if (!passes(entry, query.filter)) continue;
      searched++;
      const score = coverage(matchesIn(keywordText({ entry }), terms));
      if (score > 0) found.push({ item: { entry }, score });
    }
  }
  found.sort((one, other) => other.score - one.score || one.item.entry.text.length - other.item.entry.text.length);
  const hits = toHits(found.slice(0, query.limit), terms, options.settings);
  const reason = options.reason + (read < files.length ? ` Only the newest ${read} of ${files.length} files were read.` : "");
  return { mode: "markdown", reason, hits, searched, corrections: [], advice: adviceFor(hits, { searched, total }, false) };
}

function visibleEntries(file: NoteFile, { reader, decisions, files }: MarkdownSearchOptions): Entry[] {
  try {
    const { facts, entries } = reader.parse(file, reader.bytes(file));
    const concerns = ({ path, id }: Decision): boolean => path === file.path || (!files.has(path) && entries.some((entry) => entry.id.startsWith(textPartOf(id))));
    const forgotten = decisions.filter((decision) => decision.action === "retract" && concerns(decision)).map((decision) => subjectOf(decision, entries));
    return facts.retracted ? [] : entries.filter((entry) => !forgotten.includes(entry));
  } catch {
    // Status names the files that cannot be read.
    return [];
  }
}
