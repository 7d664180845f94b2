import { CITED_NUMBERS } from "../../api/citations";

/** What one turn leaves for the next, with secrets masked. The editor keeps it with the chat. */
export interface ChatExchange {
  /** The latest question that stood alone, with its filters. */
  subject: string;
  question: string;
  reply?: string;
}

/** The latest answered turns that fit, oldest first. Their citations go, since each turn numbers its notes afresh. */
export async function fitHistory(
  exchanges: ChatExchange[],
  budget: number,
  countTokens: (text: string) => PromiseLike<number>,
): Promise<{ turns: [question: string, reply: string][]; tokens: number }> {
  const turns: [string, string][] = [];
  let tokens = 0;
  for (const { question, reply } of exchanges.toReversed()) {
    if (!reply) continue;
    const bare = reply.replace(new RegExp(` (?:${CITED_NUMBERS.source})+`, "g"), "");
    const size = await countTokens(`${question}\n${bare}`);
    if (tokens + size > budget) break;
    tokens += size;
    turns.unshift([question, bare]);
  }
  return { turns, tokens };
}
