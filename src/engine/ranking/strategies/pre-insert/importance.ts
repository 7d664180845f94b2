import { hasPinMark, type Entry } from "../../../../api/entry";
import { distinctiveTermsOf } from "../../../language/terms";
import { askingShare } from "../../../text/sentences";
import { SHARE } from "../../options";
import { askFor } from "../../prompts";
import type { Strategy } from "../../stages";
import { eachItem } from "./each-item";

const WEIGHTY =
  /\b(decid\w+|decision|agreed|must|never|always|important|remember|deadline|root cause|fixed|outage|incident|security|breaking)\b|决定|必须|禁止|重要|根因|记住/gi;
const BY_LAYER = { note: 0.4, insights: 0.4, digest: 0.25, commit: 0.25, raw: 0.1 };

/** Scores from 0 to 1 how much an item matters. From `long_term_from` it asks for the long-term tier and priority; from `keep_from`, to be kept. */
export const importance: Strategy<"pre-insert", { long_term_from: number; keep_from: number }> = {
  defaults: { long_term_from: 0.75, keep_from: 0.95 },
  ranges: { long_term_from: SHARE, keep_from: SHARE },
  run: (items, { ask }, options) =>
    eachItem(items, async (item, text) => {
      const task = "Rate how much the text will matter later, from 1 for small talk or routine to 10 for a lasting decision or fact.";
      const question = { task, input: { text }, field: "importance", schema: { type: "integer", minimum: 1, maximum: 10 }, maxTokens: 20 };
      const rated = await askFor(ask, question, (given) =>
        typeof given === "number" && given >= 1 && given <= 10 ? given / 10 : undefined,
      );
      const ruled = byRules(item.entry, text);
      // A small model rates everything 10, so its word alone never keeps an item for good.
      const score = ruled === 1 ? 1 : Math.min(rated ?? ruled, 0.9);
      const hints = {
        ...item.hints,
        ...(score >= options.long_term_from && { tier: "long" as const, priority: score }),
        ...(score >= options.keep_from && { force: true }),
      };
      return { ...item, importance: score, hints };
    }),
};

function byRules(entry: Entry, text: string): number {
  // An item is scored once, from its text. Every other pin can change without it, and is for `EntryStatus` to tell.
  if (hasPinMark(entry.text)) return 1;
  const [substance, cues] = [Math.min(1, distinctiveTermsOf(text).size / 20), Math.min(2, new Set(text.toLowerCase().match(WEIGHTY)).size)];
  return (BY_LAYER[entry.layer] + 0.25 * substance + 0.15 * cues + 0.05 * Number(/\d/.test(text))) * (1 - askingShare(text) / 2);
}
