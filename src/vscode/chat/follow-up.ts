import { parseQuery } from "../search/query-filters";

const MOST_WORDS = 8;
const POINTS_BACK =
  /^(and|but|so|what about|how about)\b|\b(it|its|that|this|they|them|those|these|then|else|more)\b|^(why|how|when|where|who)( not| so| come| exactly)?\W*$|[它这那呢]|^为什么\W*$/i;

/** What one turn leaves for the next, with secrets masked. The editor keeps it with the chat. */
export interface Exchange {
  /** The latest question that stood alone, with its filters. */
  subject: string;
  question: string;
  reply?: string;
}

/** Being short is not enough: "penguin eggs" is a new subject, and must not be answered from the old one. */
export function isFollowUp(question: string): boolean {
  const text = parseQuery(question).query.trim();
  const words = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)].filter(({ isWordLike }) => isWordLike);
  return words.length <= MOST_WORDS && POINTS_BACK.test(text);
}

/** The latest answered turns that fit, oldest first. Their citations go, since each turn numbers its notes afresh. */
export async function fitHistory(
  exchanges: Exchange[],
  budget: number,
  countTokens: (text: string) => PromiseLike<number>,
): Promise<{ turns: [question: string, reply: string][]; tokens: number }> {
  const turns: [string, string][] = [];
  let tokens = 0;
  for (const { question, reply } of exchanges.toReversed()) {
    if (!reply) continue;
    const bare = reply.replace(/ \[[\d, ]+\](\[[\d, ]+\])*/g, "");
    const size = await countTokens(`${question}\n${bare}`);
    if (tokens + size > budget) break;
    tokens += size;
    turns.unshift([question, bare]);
  }
  return { turns, tokens };
}
