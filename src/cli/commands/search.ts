import type { Command } from "commander";
import type { Memory, SearchRequest, SearchResult } from "../../engine/core/api";
import { causeOf, MemoryError } from "../../engine/core/errors";
import { formatBytes, LIMITS } from "../../engine/core/limits";
import { formatResult } from "../format-hits";
import { inputLines, textFrom, wholeNumber } from "../input";
import { describeMode, examples, print, printable, warn, warnOf } from "../output";
import type { Session } from "../session";

type Flags = Omit<SearchRequest, "query"> & { batch?: boolean };

export function addSearch(program: Command, session: Session): void {
  program
    .command("search")
    .description("find entries by keyword and meaning")
    .argument("[query...]", "any text, or - to read it from stdin; put -- before a query that starts with a dash")
    .option("--limit <n>", "how many results", wholeNumber)
    .option("--layer <layer>", "note, insights, digest or raw; several with commas")
    .option("--agent <name>", "only this agent's entries")
    .option("--session <id>", "only this session's entries")
    .option("--since <time>", "a date (2026-02-11), a span (7d, 12h) or words (yesterday)")
    .option("--until <time>", "the same; a day counts to its end")
    .option("--explain", "show what each stage did, and how long it took")
    .option("--batch", 'read one {"query", "now"?} a line from stdin, and print one JSON result a line')
    .addHelpText("after", examples("memory search why did we leave redis", "memory search ERR_DLOPEN_FAILED --since 30d", "memory search 连接池 --json"))
    .action(async (words: string[], { batch, ...flags }: Flags) => {
      if (batch && words.length > 0) throw new MemoryError("usage", "--batch reads its queries from stdin, so it takes none here.");
      if (!batch && words.length === 0) throw new MemoryError("usage", "Say what to search for, as in: memory search pool timeout");
      const memory = await session.open();
      if (batch) return searchBatch(session, memory, flags);
      const result = await memory.search({ ...flags, query: await textFrom(words, LIMITS.queryBytes) });
      session.print(result, formatResult);
      if (!session.json) warnOfLimits(result);
    });
}

function warnOfLimits(result: SearchResult): void {
  warnOf(result.warnings ?? []);
  if (result.reason) warn(`Searched ${describeMode(result)}`);
  if (result.suggestedModel) warn(`The model in use does not know this language. To search it by meaning, set memory.embeddingModel to ${result.suggestedModel}.`);
}

/** A bad line gets a result with `error`, so that results still pair with queries. */
async function searchBatch(session: Session, memory: Memory, flags: Flags): Promise<void> {
  // JSON can spell one byte of the query with six.
  for await (const lines of inputLines(LIMITS.queryBytes * 7)) {
    let assumeCurrent = false;
    for (const { text, number } of lines) {
      try {
        const result = await memory.search({ ...flags, ...parseLine(text), assumeCurrent });
        assumeCurrent = true;
        session.progress.clear();
        print(JSON.stringify(result));
      } catch (error) {
        print(JSON.stringify({ error: causeOf(error), hits: [] }));
        warn(printable(`memory: line ${number}: ${causeOf(error)}`));
        session.exitCode = 1;
      }
    }
  }
}

function parseLine(text: string | undefined): Pick<SearchRequest, "query" | "now"> {
  if (text === undefined) throw new MemoryError("limit", `The query is over the limit of ${formatBytes(LIMITS.queryBytes)}.`);
  try {
    const { query, now } = JSON.parse(text) as { query: string; now?: string | null };
    return { query, now: now ?? undefined };
  } catch {
    throw new MemoryError("usage", 'It is not JSON of the form {"query": "..."}.');
  }
}
