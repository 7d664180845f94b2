import type { Memory } from "../../api/memory";
import { isOfSearch, type StageTrace } from "../../api/profiles";
import type { Mode } from "../../api/search";
import { MemoryError } from "../../platform/errors";
import type { Answered } from "./answer-scores";
import { score, type Scores } from "./figures";
import type { Question } from "./suite";

export interface ScoredQuestion {
  group?: string;
  scores: Scores;
  mode: Mode;
  /** Those of the search. */
  steps: StageTrace[];
  answer?: Answered;
}

/** The scored search leaves no mark, so only the context strengthens what it recalls, as in real use. */
export async function askAndScore(question: Question, profile: string, memory: Memory, withChat: boolean): Promise<ScoredQuestion> {
  const { query, now, group, answer: expected } = question;
  const { result, waiting } = await memory.tryProfile({ profile, query, now, limit: 10 });
  if (!result || result.mode === "markdown")
    throw new MemoryError(
      "storage",
      `The ${profile} profile could not be used. ${result?.reason ?? waiting ?? "Its index is unfinished."}`,
    );
  const { text, tokens } = await memory.context({ query, now, assumeCurrent: true });
  const answer =
    withChat && expected !== undefined ? { expected, given: await memory.answer({ question: query, context: text }) } : undefined;
  const steps = (result.explain ?? []).filter(isOfSearch);
  return { group, scores: score(question, result.hits, tokens), mode: result.mode, steps, answer };
}
