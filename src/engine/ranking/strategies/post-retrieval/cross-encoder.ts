import { languageOf } from "../../../text/language";
import { SHARE } from "../../options";
import { passageOf } from "../../passage";
import type { Strategy } from "../../stages";
import { turnTest } from "./neighbours";
import { tradePlaces } from "./trade-places";

const DEFAULTS = {
  candidates: 25,
  /** A candidate with less than this share of the best score is too far behind to be worth the time. */
  least_score: 0.35,
  /** A score is multiplied by the model's odds to this power. Alone, the model ranks worse than the earlier steps do. */
  weight: 0.06,
};

/** Text on another subject scores about -11, and seldom over this. */
const RELATED_LOG_ODDS = -7;
/** The end of a longer turn seldom names its subject, unless it asks something. */
const MOST_TERMS_OF_A_LEAD_IN = 80;

/** A small model reads the query together with each of the best candidates. */
export const crossEncoder: Strategy<"post-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  ranges: { candidates: [0, 100], least_score: SHARE, weight: SHARE },
  async run(candidates, { query, retrieved, memory, reranker }, options) {
    if (!reranker?.isReady() || query.period?.alone || languageOf(query.text) !== "english") return candidates;
    const close = candidates.slice(0, options.candidates).filter(({ score }) => score >= options.least_score * candidates[0].score);
    // It reads English prose. On commands and diffs it does no better than the earlier steps.
    const contenders = close.filter(({ slot }) => memory.summary(slot).role !== "action" && memory.summary(slot).language === "english");
    if (close.length < 2 || contenders.length === 0) return candidates;
    const isTurn = turnTest(memory, retrieved);
    const leadsIn = (slot: number): boolean =>
      isTurn(slot) && (memory.summary(slot).terms <= MOST_TERMS_OF_A_LEAD_IN || memory.summary(slot).asking > 0);
    const passages = contenders.map(({ slot }) => {
      const { previous } = memory.summary(slot);
      const before = isTurn(slot) && leadsIn(previous) ? [previous, memory.summary(previous).previous].filter(isTurn) : [];
      const [entry, ...earlier] = [slot, ...before].map((each) => memory.item(each).entry);
      return passageOf(entry, retrieved.terms, earlier);
    });
    const logOdds = await reranker.score(query.text, passages);
    if (!logOdds) return candidates;
    const judged = contenders.map((candidate, at) => ({ ...candidate, related: logOdds[at] > RELATED_LOG_ODDS }));
    const reordered = tradePlaces(
      candidates,
      judged.map((candidate, at) => ({ candidate, worth: candidate.score * Math.exp(options.weight * logOdds[at]) })),
    );
    // It can weigh code against prose, but not one function against another. Code takes the places that it won in its earlier order.
    const code = judged.filter(({ slot }) => memory.item(slot).entry.codeLanguage);
    return tradePlaces(
      reordered,
      code.map((candidate) => ({ candidate, worth: candidate.score })),
    );
  },
};
