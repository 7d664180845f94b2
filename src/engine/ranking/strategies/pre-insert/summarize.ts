import { withoutLinks } from "../../../../platform/markdown";
import { clip } from "../../../../platform/strings";
import { bodyOf } from "../../../index/item";
import { isDrawnFrom } from "../../../language/likeness/retelling";
import { distinctiveTermsOf, LONGEST_TEXT } from "../../../language/terms";
import { TEXT } from "../../../models/chat/schemas";
import { headingOf } from "../../../records/roles";
import { sentencesOf } from "../../../text/sentences";
import { askFor } from "../../prompts";
import type { Strategy } from "../../stages";
import { eachItem } from "./each-item";

/** Indexes a short summary under the entry's heading. A text that is short already stays as it is. */
export const summarize: Strategy<"pre-insert", { max_characters: number }> = {
  defaults: { max_characters: 200 },
  ranges: { max_characters: [20, LONGEST_TEXT] },
  leavesOut: () => "searches only a summary of a long entry",
  run: (items, { ask }, { max_characters }) =>
    eachItem(items, async (item) => {
      const text = bodyOf(item);
      if (text.length <= max_characters) return item;
      const task = "Summarise the text in one or two short sentences, in its own words. Keep names, numbers and dates.";
      const written = await askFor(ask, { task, input: { text }, field: "summary", schema: TEXT }, (given) =>
        isDrawnFrom(given, text) ? given : undefined,
      );
      return { ...item, text: `${headingOf(item.entry)}\n${clip(written ?? keySentences(text, max_characters), max_characters)}`.trim() };
    }),
};

/** Takes in turn the sentence that adds most of the text's frequent words, and keeps their order. */
function keySentences(text: string, room: number): string {
  const sentences = sentencesOf(withoutLinks(text.slice(0, LONGEST_TEXT))).map((sentence) => ({
    sentence,
    terms: [...distinctiveTermsOf(sentence)],
    isKept: false,
  }));
  const weights = new Map<string, number>();
  for (const term of sentences.flatMap(({ terms }) => terms)) weights.set(term, (weights.get(term) ?? 0) + 1);
  const worth = ({ terms }: { terms: string[] }): number =>
    terms.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0) / Math.sqrt(terms.length + 1);
  for (let left = room; ;) {
    const fitting = sentences.filter((each) => !each.isKept && (left === room || each.sentence.length <= left) && worth(each) > 0);
    const best = fitting.sort((one, other) => worth(other) - worth(one)).at(0);
    if (!best) return sentences.map(({ sentence, isKept }) => (isKept ? sentence : "")).join("") || text;
    best.isKept = true;
    left -= best.sentence.length;
    for (const term of best.terms) weights.delete(term);
  }
}
