import { DAY_MS } from "../../../../platform/local-time";
import { passesTime } from "../../../index/filters";
import { spacedWords } from "../../../text/spaced-words";
import type { Candidate } from "../../item-facts";
import type { Strategy } from "../../stages";

/** How many of the best candidates are read for the period's own words, and how many of those a list of the period makes room for. */
const SAME_WORDS = { read: 20, listed: 2 };

/** Lifts entries from the period that the query names, and those that are about its very words. Things are often written down a little after they happen. */
export const periodBoost: Strategy<"post-retrieval", { boost: number; days_before: number; days_after: number }> = {
  defaults: { boost: 2, days_before: 1, days_after: 2 },
  run(candidates, { query, memory }, options) {
    if (!query.period) return candidates;
    const { filter, period, limit } = query;
    // The time of a project's doc only says when it was checked out.
    const isDated = (slot: number): boolean => {
      if (memory.summary(slot).role !== "text") return true;
      const { entry } = memory.item(slot);
      return !(entry.undated && entry.document === "project");
    };
    const holdsPhrase = ({ slot }: Candidate): boolean => {
      const { title, text } = memory.item(slot).entry;
      const words = spacedWords(`${title} ${text}`);
      return period.phrases.some((phrase) => words.includes(phrase));
    };
    const holding = candidates.slice(0, SAME_WORDS.read).filter(holdsPhrase);
    const sameWords = new Set(holding.map(({ slot }) => slot));
    const within = {
      ...filter,
      since: Math.max(period.since, filter.since ?? -Infinity),
      until: Math.min(period.until, filter.until ?? Infinity),
    };
    if (period.alone) {
      const acceptsSlot = (slot: number): boolean =>
        passesTime(memory.summary(slot).time, within) && (filter.acceptsSlot?.(slot) ?? true) && isDated(slot);
      const notes = [...sameWords].filter((slot) => memory.summary(slot).role === "text").slice(0, Math.min(SAME_WORDS.listed, limit - 1));
      const dated = memory.latest({ ...within, acceptsSlot }, limit - notes.length);
      return [...new Set([...dated, ...notes])].map((slot) => ({ slot, score: 1 }));
    }
    const around = { since: period.since - options.days_before * DAY_MS, until: period.until + options.days_after * DAY_MS };
    const isLifted = (slot: number): boolean => (passesTime(memory.summary(slot).time, around) && isDated(slot)) || sameWords.has(slot);
    return memory.reweighed(candidates, ({ slot, score }) => (isLifted(slot) ? score * options.boost : score));
  },
};
