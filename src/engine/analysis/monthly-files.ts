import { rmSync } from "node:fs";
import { groupBy } from "../../platform/grouping";
import { listFolder } from "../../platform/list-folder";
import { nameStampIn } from "../records/record-format";
import type { Layout } from "../store/layout";
import { inMonth, withoutMonth } from "../store/memory-files";

/** Bookkeeping with a row for each record. It has a file for each month, so that a new record leaves the others as they are. */
export class MonthlyFiles {
  constructor(private readonly name: string) {}

  /** By the name of their file, which follows the date in a record's name. Those with no date share one. */
  group<Item>(items: Item[], pathOf: (item: Item) => string): Map<string, Item[]> {
    const months = groupBy(items, (item) => nameStampIn(pathOf(item))?.slice(0, 6) ?? "");
    return new Map(Array.from(months, ([month, own]) => [inMonth(this.name, month), own]));
  }

  namesIn(layout: Layout): string[] {
    return listFolder(layout.localFile()).flatMap(({ name }) => (withoutMonth(name) === this.name ? name : []));
  }

  remove(layout: Layout, isKept: (name: string) => boolean = () => false): void {
    for (const name of this.namesIn(layout)) if (!isKept(name)) rmSync(layout.localFile(name), { force: true });
  }
}
