import { contextShare } from "../api/merge-hits";
import { count } from "../platform/strings";
import { askEach, everywhere } from "./folders";
import { QUERY } from "./parameters";
import { BYTES_A_TOKEN, framed } from "./quoting";
import { defineTool } from "./tool";

const HEADING_TOKENS = 25;

export const contextTool = defineTool({
  name: "memory_context",
  title: "Recall context for a task",
  description:
    "Get what this workspace's memory knows for a task: decisions, conventions, past fixes and recent work by the user and other agents, cited. Call it once when you start or resume a task. To look up one fact, use memory_search.",
  parameters: {
    query: { ...QUERY, description: "The task or question, in a sentence.", aliases: ["task"] },
    maxTokens: { type: "count", description: "The most tokens to return.", most: 8000, aliases: ["max_tokens"] },
  },
  async run({ query, maxTokens }, { folders, caller, room }) {
    const { answers, failures } = await askEach(everywhere(folders), async ({ folder: { memory, prefix } }) => {
      const budget = maxTokens ?? (await memory.settings())["context.maxTokens"];
      const share = contextShare(budget, room / BYTES_A_TOKEN, folders.length) - (prefix ? HEADING_TOKENS : 0);
      return memory.context({ query, ...caller, maxTokens: Math.max(1, share) });
    });
    const texts = answers
      .filter(({ result }) => result.text !== "")
      .map(({ folder: { prefix }, result }) => (prefix ? `${framed([], [`Paths below are in ${prefix}`])}\n` : "") + result.text);
    const budget = Math.max(...answers.map(({ result }) => result.maxTokens));
    const nothing = `Nothing in memory bears on that${budget < 200 ? `, or a budget of ${count(budget, "token")} is too small for a quote` : ""}. Go on, or try memory_search with other words.`;
    return [...texts, framed([], [texts.length === 0 && nothing, ...failures])].filter(Boolean).join("\n\n");
  },
});
