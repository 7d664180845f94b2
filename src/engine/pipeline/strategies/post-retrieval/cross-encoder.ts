import { passageOf } from "../../../search/passage";
import { languageOf } from "../../../text/language";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";
import { tradePlaces } from "./trade-places";

const DEFAULTS = {
  candidates: 20,
  /** A candidate with less than this share of the best score is too far behind to be worth the time. */
  least_score: 0.5,
  /** A score is multiplied by the model's odds to this power. Alone, the model ranks worse than the earlier steps do. */
  weight: 0.04,
};

/** Text on another subject scores about -11, and seldom over this. */
const RELATED_LOG_ODDS = -7;

/** A small model reads the query together with each of the best candidates. */
export const crossEncoder: Strategy<"post-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  ranges: { candidates: [0, 100], least_score: SHARE, weight: SHARE },
  async run(candidates, { query, retrieved, memory, reranker }, options) {
    if (!reranker?.isReady() || query.period?.alone || languageOf(query.text) !== "english") return candidates;
    const close = candidates.slice(0, options.candidates).filter(({ score }) => score >= options.least_score * candidates[0].score);
    // It reads English prose. On commands and diffs it does no better than the earlier steps.
    const contenders = close
      .filter(({ slot }) => memory.summary(slot).role !== "action")
      .map((candidate) => ({ candidate, entry: memory.item(candidate.slot).entry }))
      .filter(({ entry }) => languageOf(entry.text) === "english");
    if (close.length < 2 || contenders.length === 0) return candidates;
    const passages = contenders.map(({ candidate, entry }) => {
      const { role, previous } = memory.summary(candidate.slot);
      const isReply = role === "turn" && memory.summary(previous).asking > 0 && retrieved.isAllowed(previous);
      return passageOf(entry, retrieved.terms, isReply ? memory.item(previous).entry : undefined);
    });
    const logOdds = await reranker.score(query.text, passages);
    if (!logOdds) return candidates;
    return tradePlaces(
      candidates,
      contenders.map(({ candidate }, at) => ({
        candidate: { ...candidate, related: logOdds[at] > RELATED_LOG_ODDS },
        worth: candidate.score * Math.exp(options.weight * logOdds[at]),
      })),
    );
  },
};
