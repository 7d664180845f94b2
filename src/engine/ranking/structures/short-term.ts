import { count } from "../../../platform/strings";
import { Queue } from "../indexes/queue";
import type { StructureType } from "./base";
import { byTextAndVectors, LOOK_UP_CHOICES, LOOK_UP_DEFAULTS } from "./look-up";

const DEFAULTS = { capacity: 200, ...LOOK_UP_DEFAULTS };

/** The latest items, first in and first out. "First" is by an entry's own time, so the order of reading the files does not matter. */
export const shortTerm: StructureType<typeof DEFAULTS> = {
  defaults: DEFAULTS,
  shaping: ["capacity"],
  choices: LOOK_UP_CHOICES,
  ranges: { capacity: [1, 10_000] },
  leavesOut: ({ capacity }) => `holds only the latest ${count(capacity, "entry", "entries")}`,
  create(holdings, options) {
    const plain = byTextAndVectors(holdings, options);
    const order = (one: number, other: number): number => {
      const [first, second] = [plain.vitals(one), plain.vitals(other)];
      return Number(first.force) - Number(second.force) || first.priority - second.priority || first.touched - second.touched;
    };
    const queue = holdings.attach("queue", () => new Queue(plain.living(), order));
    return {
      ...plain,
      insert(item) {
        const slot = plain.insert(item);
        const leaving = queue.over(options.capacity);
        if (leaving && !plain.vitals(leaving).force) plain.remove(leaving);
        return plain.has(slot) ? slot : 0;
      },
    };
  },
};
