import { LAYERS } from "../../api/entry";
import { doubtsOn } from "../../api/labels";
import { LIMITS } from "../../api/limits";
import type { Page } from "../../api/memory";
import type { SearchRequest, SearchResult } from "../../api/search";
import { degradedBy, mayBeElsewhere, UNKNOWN_LANGUAGE } from "../../api/search-text";
import { WORKSPACE_SETTINGS } from "../../api/settings";
import { MemoryError } from "../../platform/errors";
import { runBatch } from "../batch";
import type { CommandRun, Program } from "../command-run";
import { formatResult } from "../format-hits";
import { textFrom, wholeNumber } from "../input";
import { colors, describeMode, examples, printable, warn, warnOf } from "../output";

type Flags = Omit<SearchRequest, "query"> & { batch?: boolean };

const BATCH_HELP = 'read one {"query", "now"?} a line from stdin, and print one JSON result a line';

function checkQuery(words: string[], batch: boolean | undefined, whenMissing: string): void {
  if (batch && words.length > 0) throw new MemoryError("usage", "--batch reads its queries from stdin, so it takes none here.");
  if (!batch && words.length === 0) throw new MemoryError("usage", whenMissing);
}

export function addSearch(program: Program, session: CommandRun): void {
  program
    .command("search")
    .description("find entries by keyword and meaning")
    .argument("[query...]", "any text, or - to read it from stdin; put -- before a query that starts with a dash")
    .option("--limit <n>", "how many results", wholeNumber)
    .option("--layer <layer>", `one of ${LAYERS.join(", ")}; several with commas`)
    .option("--agent <name>", "only this agent's entries")
    .option("--session <id>", "only this session's entries")
    .option("--since <time>", "a date (2026-02-11), a span (7d, 12h) or words (yesterday)")
    .option("--until <time>", "the same; a day counts to its end")
    .option("--explain", "show what each stage did, and how long it took")
    .option("--batch", BATCH_HELP)
    .addHelpText(
      "after",
      examples("memory search why did we leave redis", "memory search ERR_DLOPEN_FAILED --since 30d", "memory search 连接池 --json"),
    )
    .action(async (words: string[], { batch, ...flags }: Flags) => {
      checkQuery(words, batch, "Say what to search for, as in: memory search pool timeout");
      const memory = await session.open({ tellsOfVanished: true });
      if (batch) return runBatch(session, (asked) => memory.search({ ...flags, ...asked }), { hits: [] });
      const result = await memory.search({ ...flags, query: await textFrom(words, LIMITS.queryBytes) });
      session.print(result, formatResult);
      if (session.json) return;
      warnOfLimits(result);
      if (mayBeElsewhere([result])) warn(`To search another folder of Markdown too, add it to "memory.include" in ${WORKSPACE_SETTINGS}.`);
    });
}

function warnOfLimits(result: SearchResult): void {
  warnOf(result.warnings ?? []);
  if (degradedBy(result)) warn(`Searched ${describeMode(result)}`);
  if (result.suggestedModel) warn(`${UNKNOWN_LANGUAGE} To search it by meaning, set memory.embeddingModel to ${result.suggestedModel}.`);
}

export function addGet(program: Program, session: CommandRun): void {
  program
    .command("get")
    .description("show an entry with its neighbours, or a page of a memory file")
    .argument("<reference>", "ID, PATH or PATH:LINE")
    .addHelpText("after", examples("memory get 7hq2m9x4ka", "memory get memory/MEMORY.md:40"))
    .action(async (reference: string) => session.print(await (await session.open()).get(session.locate(reference)), formatPage));
}

function formatPage({ path, startLine, endLine, totalLines, text, outdated = [], next }: Page): string {
  const head = `${colors.cyan(printable(`${path}:${startLine}`))}  ${colors.dim(`lines ${startLine} to ${endLine} of ${totalLines}`)}`;
  const cautions = outdated.map((entry) => `Line ${entry.startLine} is ${doubtsOn(entry).join(", and ")}.`);
  return [
    head,
    cautions.length > 0 && colors.yellow(printable(cautions.join("\n"))),
    printable(text),
    next && colors.dim(printable(`More: memory get ${JSON.stringify(next)}`)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

interface ContextFlags {
  maxTokens?: number;
  for?: string;
  session?: string;
  batch?: boolean;
}

export function addContext(program: Program, session: CommandRun): void {
  program
    .command("context")
    .description("print what a model should know for a task, within a token budget")
    .argument("[query...]", "the task or question, or - to read it from stdin")
    .option("--max-tokens <n>", "the most tokens to use", wholeNumber)
    .option("--for <agent>", "the agent that will read it")
    .option("--session <id>", "its session; with --for, what it did there is left out")
    .option("--batch", BATCH_HELP)
    .addHelpText(
      "after",
      examples("memory context how did we fix that pool timeout", "memory context add retries --max-tokens 2000 --for codex --session s1"),
    )
    .action(async (words: string[], { batch, for: agent, ...flags }: ContextFlags) => {
      checkQuery(words, batch, "Say what the context is for, as in: memory context fix the pool timeout");
      const memory = await session.open();
      if (batch) return runBatch(session, (asked) => memory.context({ ...flags, agent, ...asked }), { text: "", tokens: 0, sources: [] });
      const context = await memory.context({ ...flags, agent, query: await textFrom(words, LIMITS.queryBytes) });
      session.print(context, ({ text }) => text);
      if (session.json) return;
      warnOf(context.warnings ?? []);
      if (context.reason) warn(`Searched ${describeMode(context)}`);
      if (context.profileNote) warn(context.profileNote);
      if (context.text === "")
        warn(
          flags.maxTokens
            ? `Nothing in memory bears on that, or ${flags.maxTokens} tokens are too few for a quote.`
            : "Nothing in memory bears on that.",
        );
    });
}
