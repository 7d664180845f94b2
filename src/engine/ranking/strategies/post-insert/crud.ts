import type { Item } from "../../../index/item";
import { shareIn } from "../../../language/likeness/overlap";
import { overturnsWhole } from "../../../language/likeness/retelling";
import { LONGEST_TEXT, termsOf } from "../../../language/terms";
import { roleOf } from "../../../records/roles";
import { sentencesOf } from "../../../text/sentences";
import { canStandFor, sharesSubject, itemStatementOf } from "../../details";
import { SHARE } from "../../options";
import { askFor, choiceIn } from "../../prompts";
import type { Strategy } from "../../stages";

const VERDICTS = ["add", "update", "delete", "none"] as const;
type CrudChoice = (typeof VERDICTS)[number];

const DEFAULTS = {
  closeness: 0.5,
  neighbours: 3,
  /** The share of its words that an item must find in another to count as a repeat. */
  covered: 1,
  /** What becomes of an item that a later one contradicts. Only `delete` ever drops a number, a name or a negation. */
  contradicted: "delete",
};
const TASK = `Compare a new memory with an old one. The action is "none" if the old one already says all of it, "update" if the new one says all of the old and more, "delete" if it contradicts the old one, and otherwise "add".`;
/** A longer text is not dropped over one of its sentences. */
const MOST_SENTENCES = 3;

/** A small model gives one verdict for everything, so what it would drop must have this share of its words in what stays. */
const LEAST_SHARED = 0.3;
const SHARED = { delete: shareIn, update: shareIn, none: (old: Set<string>, fresh: Set<string>) => shareIn(fresh, old) };

/** Holds each new item against similar ones. The later by date stays, unless it says nothing new. */
export const crud: Strategy<"post-insert", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  choices: { contradicted: ["keep", "delete"] },
  ranges: { closeness: SHARE, covered: SHARE, neighbours: [1, 20] },
  needs: "a graph or hybrid structure",
  leavesOut: ({ contradicted }) => `drops an entry that another repeats${contradicted === "delete" ? " or seems to contradict" : ""}`,
  async run(slots, { memory, ask }, options) {
    for (const slot of slots) {
      for (const { slot: other, closeness } of memory.has(slot) ? memory.similar(slot, options.neighbours) : []) {
        if (closeness < options.closeness || !memory.has(slot) || slots.includes(other)) continue;
        const [older, newer] = memory.summary(other).time <= memory.summary(slot).time ? [other, slot] : [slot, other];
        const items = [memory.item(older), memory.item(newer)] as const;
        const open = openVerdicts(...items, options.contradicted === "delete");
        if (open.length === 0) continue;
        const [old, fresh] = items.map(itemStatementOf);
        const question = {
          task: TASK,
          input: { old, new: fresh },
          field: "action",
          schema: { type: "string", enum: VERDICTS },
          maxTokens: 20,
        };
        const isBelievable = (given: CrudChoice | undefined): boolean =>
          given === "add" || (given !== undefined && SHARED[given](termsOf(old), termsOf(fresh)) >= LEAST_SHARED);
        const verdict =
          (await askFor(ask, question, (given) => [choiceIn(given, VERDICTS)].find(isBelievable))) ??
          open.find((each) => BY_RULES[each](old, fresh, options.covered));
        const [leaving, staying] = verdict === "none" ? [newer, older] : [older, newer];
        if (open.some((each) => each === verdict) && !memory.vitals(leaving).force) memory.retire(leaving, staying, "replaced");
      }
    }
    return slots.filter((slot) => memory.has(slot));
  },
};

/** Those that would lose nothing, whoever gives them. A command or an edit happened, and nothing contradicts that. */
function openVerdicts(old: Item, fresh: Item, mayDelete: boolean): Exclude<CrudChoice, "add">[] {
  const isOpen = {
    delete: mayDelete && roleOf(old.entry) !== "action" && sharesSubject(old, fresh) && [old, fresh].every(isShort),
    none: canStandFor(old, fresh),
    update: canStandFor(fresh, old),
  };
  return (["delete", "none", "update"] as const).filter((verdict) => isOpen[verdict]);
}

function isShort(item: Item): boolean {
  return sentencesOf(itemStatementOf(item).slice(0, LONGEST_TEXT)).length <= MOST_SENTENCES;
}

const BY_RULES: Record<Exclude<CrudChoice, "add">, (old: string, fresh: string, covered: number) => boolean> = {
  none: (old, fresh, covered) => old === fresh || shareIn(termsOf(fresh), termsOf(old)) >= covered,
  update: (old, fresh, covered) => shareIn(termsOf(old), termsOf(fresh)) >= covered,
  delete: (old, fresh) => overturnsWhole(fresh, old),
};
