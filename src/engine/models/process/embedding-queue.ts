import { SerialQueue } from "../../../platform/serial-queue";
import type { TextRole } from "../recipe";
import { unitMean, type Encode } from "./encoder";
import type { Windower } from "./windows";

/** Padding included. Larger batches run no faster, and hold more padding. */
const BATCH_TOKENS = 256;
/** How much text is tokenised and sorted at once, which a query may have to wait for. */
const GROUP_CHARACTERS = 50_000;

interface Window {
  text: number;
  ids: number[];
}

/** Requests of one role run in order. Passages give way to queries before every batch. */
export function createEmbeddingQueue(windowsOf: Windower, encode: Encode): (texts: string[], role: TextRole) => Promise<Float32Array[]> {
  const queues = { query: new SerialQueue(), passage: new SerialQueue() };

  async function run(texts: string[], role: TextRole): Promise<Float32Array[]> {
    const parts = texts.map((): Float32Array[] => []);
    for (const group of groupsByLength([...texts.keys()], (text) => texts[text].length, GROUP_CHARACTERS)) {
      const windows = group.flatMap((text) => windowsOf(texts[text], role).map((ids): Window => ({ text, ids })));
      for (const batch of groupsByLength(windows, ({ ids }) => ids.length, BATCH_TOKENS)) {
        if (role === "passage") await queues.query.idle();
        const vectors = await encode(batch.map(({ ids }) => ids));
        batch.forEach(({ text }, i) => parts[text].push(vectors[i]));
      }
    }
    return parts.map(unitMean);
  }

  return (texts, role) => queues[role].take(() => run(texts, role));
}

/** Groups of like length, each within the budget when padded to its longest. An item over the budget goes alone. */
function groupsByLength<Item>(items: Item[], lengthOf: (item: Item) => number, budget: number): Item[][] {
  const groups: Item[][] = [];
  for (const item of items.toSorted((a, b) => lengthOf(a) - lengthOf(b))) {
    const last = groups.at(-1);
    if (last && (last.length + 1) * lengthOf(item) <= budget) last.push(item);
    else groups.push([item]);
  }
  return groups;
}
