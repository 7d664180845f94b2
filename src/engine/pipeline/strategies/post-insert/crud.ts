import { conflictBetween } from "../../../archivist/claims/conflict-rules";
import { mustStayApart } from "../../../archivist/claims/likeness";
import { readClaim } from "../../../archivist/claims/reading";
import type { Item } from "../../../index/item";
import { askFor, choiceIn } from "../../language/prompts";
import { sentencesOf, shareIn, termsOf } from "../../language/terms";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";

const VERDICTS = ["add", "update", "delete", "none"] as const;
const DEFAULTS = { closeness: 0.5, neighbours: 3, covered: 0.9 };
const TASK = `Compare a new memory with an old one. The action is "none" if the old one already says all of it, "update" if the new one says all of the old and more, "delete" if it contradicts the old one, and otherwise "add".`;
/** A long text is not dropped over one of its sentences. */
const MOST_SENTENCES = 3;

/** Holds each new item against similar ones. The later by date stays, unless it says nothing new. */
export const crud: Strategy<"post-insert", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  ranges: { closeness: SHARE, covered: SHARE, neighbours: [1, 20] },
  needs: "a graph or hybrid structure",
  async run(slots, { memory, ask }, options) {
    for (const slot of slots) {
      for (const { slot: other, closeness } of memory.has(slot) ? memory.similar(slot, options.neighbours) : []) {
        if (closeness < options.closeness || !memory.has(slot) || slots.includes(other)) continue;
        const [older, newer] = memory.summary(other).time <= memory.summary(slot).time ? [other, slot] : [slot, other];
        const [old, fresh] = [older, newer].map((each) => statementOf(memory.item(each)));
        const question = {
          task: TASK,
          input: { old, new: fresh },
          field: "action",
          schema: { type: "string", enum: VERDICTS },
          maxTokens: 20,
        };
        const verdict = (await askFor(ask, question, (given) => choiceIn(given, VERDICTS))) ?? byRules(old, fresh, options.covered);
        const [leaving, staying] = verdict === "none" ? [newer, older] : [older, newer];
        if (verdict !== "add" && !memory.vitals(leaving).force) memory.retire(leaving, staying, "replaced");
      }
    }
    return slots.filter((slot) => memory.has(slot));
  },
};

function statementOf({ text, entry }: Item): string {
  return text ?? entry.text;
}

function byRules(old: string, fresh: string, covered: number): (typeof VERDICTS)[number] {
  const [olds, freshes] = [old, fresh].map((text) => sentencesOf(text.slice(0, 1000)));
  if (Math.max(olds.length, freshes.length) <= MOST_SENTENCES) {
    const [before, after] = [olds, freshes].map((sentences) => sentences.map((text) => readClaim({ text: text.trim() })));
    if (before.some((one) => after.some((other) => conflictBetween(one, other)))) return "delete";
  }
  const [oldTerms, freshTerms] = [termsOf(old), termsOf(fresh)];
  const verdict = shareIn(freshTerms, oldTerms) >= covered ? "none" : shareIn(oldTerms, freshTerms) >= covered ? "update" : "add";
  return verdict !== "add" && mustStayApart(readClaim({ text: old }), readClaim({ text: fresh })) ? "add" : verdict;
}
