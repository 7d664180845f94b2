import { stem } from "porter2";
import { NOT_MENTIONED, type ShortAnswer } from "../../api/chat-model";
import { mean } from "./figures";
import type { Question } from "./suite";

export interface Answered {
  expected: Exclude<Question["answer"], undefined>;
  given: ShortAnswer;
}

/** Each mean is over the questions that got a reply, and is null when there is none to take it over. */
export interface AnswerSummary {
  answered: number;
  unanswered: number;
  /** Over the questions that have an answer. Refusals stay out of it, or a profile that recalls nothing would gain. */
  f1: number | null;
  /** The share of the questions with no answer where the model said so. */
  abstained: number | null;
  prompt_tokens: number | null;
  completion_tokens: number | null;
  first_token_ms: number | null;
  /** Replies whose tokens the server did not count. */
  estimated: number;
}

const ABSTAINS = new RegExp(`${NOT_MENTIONED}|no information available`, "i");
const DROPPED = new Set(["a", "an", "the", "and", ""]);

export function summariseAnswers(all: Answered[]): AnswerSummary {
  const replies = all.flatMap(({ expected, given }) => (given.problem === undefined ? { ...given, expected } : []));
  const meanOf = (valueOf: (reply: (typeof replies)[number]) => number | undefined): number | null => {
    const values = replies.flatMap((reply) => valueOf(reply) ?? []);
    return values.length > 0 ? mean(values) : null;
  };
  return {
    answered: replies.length,
    unanswered: all.length - replies.length,
    f1: meanOf(({ text, expected }) => (expected === null ? undefined : answerF1(text, expected))),
    abstained: meanOf(({ text, expected }) => (expected === null ? Number(ABSTAINS.test(text)) : undefined)),
    prompt_tokens: meanOf(({ promptTokens }) => promptTokens),
    completion_tokens: meanOf(({ completionTokens }) => completionTokens),
    first_token_ms: meanOf(({ firstTokenMs }) => firstTokenMs),
    estimated: replies.filter(({ estimated }) => estimated).length,
  };
}

/** LoCoMo's measure. Each part of a list is held against the part of the reply that suits it best. */
export function answerF1(given: string, expected: string | number | string[]): number {
  if (!Array.isArray(expected)) return tokenF1(given, String(expected));
  return mean(expected.map((wanted) => Math.max(...given.split(/[,，、]/).map((part) => tokenF1(part, wanted)))));
}

function tokenF1(given: string, expected: string): number {
  const [said, wanted] = [tokensOf(given), tokensOf(expected)];
  const total = said.length + wanted.length;
  const shared = said.filter((token) => wanted.includes(token) && wanted.splice(wanted.indexOf(token), 1)).length;
  return shared === 0 ? 0 : (2 * shared) / total;
}

/** Chinese has no spaces, so there each character is a token. */
function tokensOf(text: string): string[] {
  const bare = text.toLowerCase().replace(/[\p{P}$+<=>^`|~]/gu, "");
  return bare.split(/\s+|(\p{sc=Han})/u).flatMap((word: string | undefined = "") => (DROPPED.has(word) ? [] : stem(word)));
}
