import { distinct } from "../../../../platform/grouping";
import { indexedText, type Item } from "../../../index/item";
import { shareIn } from "../../../language/likeness/overlap";
import { isDrawnFrom, keepsDetails } from "../../../language/likeness/retelling";
import { LONGEST_TEXT, termsOf } from "../../../language/terms";
import { TEXT } from "../../../models/chat/schemas";
import { sentencesOf } from "../../../text/sentences";
import { canStandFor, itemStatementOf } from "../../details";
import { SHARE } from "../../options";
import { askFor } from "../../prompts";
import type { Ask, Strategy } from "../../stages";

const DEFAULTS = { closeness: 0.75, neighbours: 3, max_entries: 4 };

/** Merges an item with its near neighbours, unless they differ in a detail. A hit on the result shows all of their entries. */
export const distillation: Strategy<"post-insert", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  ranges: { closeness: SHARE, neighbours: [1, 20], max_entries: [2, 20] },
  async run(slots, { memory, ask, embed }, options) {
    const kept: number[] = [];
    for (const slot of slots.filter((each) => memory.has(each))) {
      const own = memory.item(slot);
      let room = memory.vitals(slot).force ? 0 : options.max_entries - memory.vitals(slot).entries;
      const near = memory.similar(slot, options.neighbours).filter(({ slot: other, closeness }) => {
        if (closeness < options.closeness || slots.includes(other)) return false;
        const [item, { entries, force }] = [memory.item(other), memory.vitals(other)];
        if (force || entries > room || !canStandFor(own, item) || !canStandFor(item, own)) return false;
        room -= entries;
        return true;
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
  const texts = items.map(indexedText);
  const task = "Merge these notes into one short note that keeps every fact, name and number, and repeats nothing.";
  const question = { task, input: { notes: texts.join("\n\n") }, field: "merged", schema: TEXT, maxTokens: 300 };
  const written = await askFor(ask, question, (given) =>
    isDrawnFrom(given, texts.join(" ")) && keepsDetails(given, itemStatementOf(items[0])) && items.every((item) => retells(given, item))
      ? given
      : undefined,
  );
  const all = <Value>(listOf: (item: Item) => Value[] | undefined): Value[] => [...new Set(items.flatMap((item) => listOf(item) ?? []))];
  const most = (scoreOf: (item: Item) => number | undefined): number | undefined =>
    items.map(scoreOf).sort((one = 0, other = 0) => other - one)[0];
  return {
    ...items[0],
    text: (written ?? withoutRepeats(texts)).slice(0, LONGEST_TEXT),
    keys: all(({ keys }) => keys?.split(" ")).join(" "),
    keywords: all(({ keywords }) => keywords),
    entities: all(({ entities }) => entities),
    triples: distinct(
      all(({ triples }) => triples),
      (triple) => triple.join("\n"),
    ),
    importance: most(({ importance }) => importance),
    heat: most(({ heat }) => heat),
  };
}

function retells(text: string, item: Item): boolean {
  return shareIn(termsOf(itemStatementOf(item)), termsOf(text)) >= 0.5;
}

/** The newest text, and each sentence of the others that has a word to add. */
function withoutRepeats([newest, ...others]: string[]): string {
  return others.flatMap(sentencesOf).reduce((text, sentence) => {
    const terms = termsOf(sentence);
    return text.length < LONGEST_TEXT && terms.size > 0 && shareIn(terms, termsOf(text)) < 1 ? `${text} ${sentence.trim()}` : text;
  }, newest);
}
