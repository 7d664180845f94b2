import type { Item } from "../../index/item";
import { NEUTRAL_IMPORTANCE, type Vitals } from "../item-facts";
import { savedBySlot, type AddedIndex, type Renumber } from "./added-index";
import { sourceKey } from "./source-key";

interface Life extends Partial<Pick<Vitals, "importance" | "heat" | "priority" | "force">> {
  /** The entries that it is shown as: its own, then those that it absorbed. */
  sources: string[];
  /** The entries that were dropped in its favour. */
  replaced: string[];
}

export type UseOf = (source: string) => { visits: number; last: number } | undefined;

/** Which entries each item answers for, and how it has been scored and used. */
export class ItemUsage implements AddedIndex {
  private readonly lives: Map<number, Life>;

  constructor(
    private readonly useOf: UseOf,
    saved?: [number, Life][],
  ) {
    this.lives = new Map(saved);
  }

  add(slot: number, { entry, importance, heat, hints }: Item): void {
    this.lives.set(slot, { sources: [sourceKey(entry)], replaced: [], importance, heat, priority: hints?.priority, force: hints?.force });
  }

  /** Its life stays readable, for a search that is under way. */
  remove(): void {}

  handOver(slot: number, heir: number, how: "absorbed" | "replaced"): void {
    const [old, next] = [this.of(slot), this.of(heir)];
    // The longer list is added to, so that a thousand repeats are not copied a thousand times.
    const [longer, shorter] = [old.replaced, next.replaced].sort((one, other) => other.length - one.length);
    for (const source of how === "replaced" ? [...shorter, ...old.sources] : shorter) longer.push(source);
    [old.replaced, next.replaced] = [[], longer];
    if (how === "absorbed") next.sources = [...new Set([...next.sources, ...old.sources])];
  }

  release(slot: number, gone: ReadonlySet<string>): void {
    this.of(slot).replaced = this.of(slot).replaced.filter((source) => !gone.has(source));
  }

  sourcesOf(slot: number): string[] {
    return this.of(slot).sources;
  }

  /** The entries that have no place of their own while this item stands. */
  dependentsOf(slot: number): string[] {
    return [...this.of(slot).sources, ...this.of(slot).replaced];
  }

  vitals(slot: number, written: number): Vitals {
    const { sources, importance = NEUTRAL_IMPORTANCE, heat = 0, priority = 0, force = false } = this.of(slot);
    const uses = sources.flatMap((source) => this.useOf(source) ?? []);
    const [visits, touched] = [Math.max(0, ...uses.map((use) => use.visits)), Math.max(written, ...uses.map((use) => use.last))];
    return { importance, heat, priority, force, visits, touched, entries: sources.length };
  }

  save(renumber: Renumber): [number, Life][] {
    return savedBySlot(this.lives, renumber);
  }

  private of(slot: number): Life {
    return this.lives.get(slot) as Life;
  }
}
