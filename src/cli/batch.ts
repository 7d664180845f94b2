import { formatBytes, LIMITS } from "../api/limits";
import { causeOf, MemoryError } from "../platform/errors";
import { parseJson } from "../platform/json";
import type { CommandRun } from "./command-run";
import { inputLines } from "./input";
import { print, printable, warn } from "./output";

interface Asked {
  query: string;
  now?: string;
  assumeCurrent?: boolean;
}

/** Answers one query a line. A bad line gets `empty` with an `error`, so that results still pair with queries. */
export async function runBatch(session: CommandRun, answer: (asked: Asked) => Promise<object>, empty: object): Promise<void> {
  // JSON can spell one byte of the query with six.
  for await (const lines of inputLines(LIMITS.queryBytes * 7)) {
    let assumeCurrent = false;
    for (const { text, number } of lines) {
      try {
        const result = await answer({ ...parseLine(text), assumeCurrent });
        assumeCurrent = true;
        session.progress.clear();
        print(JSON.stringify(result));
      } catch (error) {
        print(JSON.stringify({ error: causeOf(error), ...empty }));
        warn(printable(`memory: line ${number}: ${causeOf(error)}`));
        session.exitCode = 1;
      }
    }
  }
}

function parseLine(text: string | undefined): Asked {
  if (text === undefined) throw new MemoryError("limit", `The query is over the limit of ${formatBytes(LIMITS.queryBytes)}.`);
  const asked = parseJson(text) as { query: string; now?: string | null } | null | undefined;
  if (asked === undefined || asked === null) throw new MemoryError("usage", 'It is not JSON of the form {"query": "..."}.');
  return { query: asked.query, now: asked.now ?? undefined };
}
