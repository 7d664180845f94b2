import type { ItemTable } from "./item-table";

/** One index's answer to one query. */
export interface Ranking {
  /** The best slots, best first. */
  top: number[];
  /** Every item's score by slot, so that fusion can use both indexes' view of each candidate. 0 means no match. */
  scores: Float32Array;
}

/** Which slots a search may return: 1 for yes. */
export type Allowed = Uint8Array;

/** Equal scores go newest first, then by content. Slots would not do: they depend on the order of past edits. */
export function byRecency(table: ItemTable, one: number, other: number): number {
  const { time, vectorKey } = table.columns;
  return time[other] - time[one] || vectorKey[one] - vectorKey[other];
}

/** The slot only parts equal texts of one time, so that no id need be read. A structure's `sorted` then puts those in the order of their ids. */
export function byScore(table: ItemTable, scores: Float32Array): (one: number, other: number) => number {
  return (one, other) => scores[other] - scores[one] || byRecency(table, one, other) || one - other;
}

/** The best of the slots that it is offered, in any order and any number of times. */
export class Leaders {
  /** A slot that scores less need not be offered. */
  floor = Number.MIN_VALUE;
  /** Once it is full, it is a heap with the worst first. */
  private readonly top: number[] = [];
  private readonly admitted = new Set<number>();
  private readonly inOrder: (one: number, other: number) => number;

  constructor(
    table: ItemTable,
    private readonly scores: Float32Array,
    private readonly depth: number,
  ) {
    this.inOrder = byScore(table, scores);
  }

  offer(slot: number): void {
    const { top, inOrder } = this;
    const size = Math.floor(this.depth);
    const isFull = top.length >= size;
    if ((isFull && !(inOrder(slot, top[0]) < 0)) || this.admitted.has(slot)) return;
    this.admitted.add(slot);
    if (isFull) replaceWorst(top, slot, inOrder);
    else if (top.push(slot) === size) top.sort(inOrder).reverse();
    if (top.length === size) this.floor = this.scores[top[0]];
  }

  bestFirst(): number[] {
    return this.top.toSorted(this.inOrder);
  }
}

export function topSlots(table: ItemTable, scores: Float32Array, depth: number): number[] {
  const leaders = new Leaders(table, scores, depth);
  for (let slot = nextFrom(scores, 1, leaders.floor); slot < scores.length; slot = nextFrom(scores, slot + 1, leaders.floor))
    leaders.offer(slot);
  return leaders.bestFirst();
}

function replaceWorst(heap: number[], slot: number, inOrder: (one: number, other: number) => number): void {
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && inOrder(heap[child + 1], heap[child]) > 0) child++;
    if (inOrder(heap[child], slot) < 0) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = slot;
}

/** Nearly all the time goes here, and V8 compiles it far better on its own. */
function nextFrom(scores: Float32Array, slot: number, floor: number): number {
  while (slot < scores.length && scores[slot] < floor) slot++;
  return slot;
}
