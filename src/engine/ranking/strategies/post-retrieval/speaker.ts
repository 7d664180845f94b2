import { headingOf } from "../../../records/roles";
import type { Strategy } from "../../stages";

const ABOUT_THE_ASKER = /\b(I|[Mm]y|me)\b|^i\b|\si\s|我(?!们)/;
const ADDRESSES_THE_ASSISTANT = /\b(you|your|assistant|agent)\b|你/i;

/** Who said it matters. A question about "me" is answered by the user's own words before an assistant's reply to them. */
export const speaker: Strategy<"post-retrieval", { named_bonus: number; assistant_factor: number }> = {
  defaults: { named_bonus: 0.1, assistant_factor: 0.75 },
  run(candidates, { query, memory }, options) {
    const isAboutAsker = ABOUT_THE_ASKER.test(query.text) && !ADDRESSES_THE_ASSISTANT.test(query.text);
    const words = new Set(query.text.toLowerCase().split(/[^\p{L}\p{N}]+/u));
    const factorOf = (slot: number): number => {
      if (memory.summary(slot).role !== "turn") return 1;
      const { entry } = memory.item(slot);
      // Where a record is not ours, a turn's heading may be its speaker's name.
      const name = entry.speaker ? "" : headingOf(entry).toLowerCase();
      if (name && words.has(name)) return 1 + options.named_bonus;
      return isAboutAsker && (entry.speaker ?? name) === "assistant" ? options.assistant_factor : 1;
    };
    return memory.reweighed(candidates, ({ slot, score }) => score * factorOf(slot));
  },
};
