import { embeddingText, type Item } from "../../../index/item";
import { askFor, isDrawnFrom, TEXT } from "../../language/prompts";
import { LONGEST_TEXT, sentencesOf, shareIn, termsOf } from "../../language/terms";
import { SHARE } from "../../options";
import type { Ask, Strategy } from "../../stages";

const DEFAULTS = { closeness: 0.75, neighbours: 3, max_entries: 4 };

/** Merges an item with its near neighbours of the same layer and agent. A hit on the result shows all of their entries. */
export const distillation: Strategy<"post-insert", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  ranges: { closeness: SHARE, neighbours: [1, 20], max_entries: [2, 20] },
  async run(slots, { memory, ask, embed }, options) {
    const kept: number[] = [];
    for (const slot of slots.filter((each) => memory.has(each))) {
      const { entry } = memory.item(slot);
      let room = memory.vitals(slot).force ? 0 : options.max_entries - memory.vitals(slot).entries;
      const near = memory.similar(slot, options.neighbours).filter(({ slot: other, closeness }) => {
        if (closeness < options.closeness || slots.includes(other)) return false;
        const [{ layer, agent }, { entries, force }] = [memory.item(other).entry, memory.vitals(other)];
        return layer === entry.layer && agent === entry.agent && !force && (room -= entries) >= 0;
      });
      if (near.length === 0) {
        kept.push(slot);
        continue;
      }
      const members = [slot, ...near.map((each) => each.slot)];
      const item = await merged(
        members.map((each) => memory.item(each)),
        ask,
      );
      await embed(item);
      const heir = memory.insert(item);
      if (heir) for (const member of members.filter((each) => memory.has(each))) memory.retire(member, heir, "absorbed");
      kept.push(heir || slot);
    }
    return kept;
  },
};

async function merged(items: Item[], ask: Ask): Promise<Item> {
  const texts = items.map(embeddingText);
  const task = "Merge these notes into one short note that keeps every fact, name and number, and repeats nothing.";
  const question = { task, input: { notes: texts.join("\n\n") }, field: "merged", schema: TEXT, maxTokens: 300 };
  const written = await askFor(ask, question, (given) => (isDrawnFrom(given, texts.join(" ")) ? given : undefined));
  const all = <Value>(listOf: (item: Item) => Value[] | undefined): Value[] => [...new Set(items.flatMap((item) => listOf(item) ?? []))];
  return {
    ...items[0],
    text: (written ?? withoutRepeats(texts)).slice(0, LONGEST_TEXT),
    keys: all(({ keys }) => keys?.split(" ")).join(" "),
    keywords: all(({ keywords }) => keywords),
    entities: all(({ entities }) => entities),
    triples: all(({ triples }) => triples),
  };
}

/** The newest text, and each sentence of the others that has a word to add. */
function withoutRepeats([newest, ...others]: string[]): string {
  return others.flatMap(sentencesOf).reduce((text, sentence) => {
    const terms = termsOf(sentence);
    return terms.size > 0 && shareIn(terms, termsOf(text)) < 1 ? `${text} ${sentence.trim()}` : text;
  }, newest);
}
