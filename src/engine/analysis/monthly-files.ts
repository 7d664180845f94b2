import { rmSync } from "node:fs";
import { groupBy } from "../../platform/grouping";
import { listFolder } from "../../platform/list-folder";
import type { Layout } from "../store/layout";

/** Bookkeeping with a row for each record. It has a file for each month, so that a new record leaves the others as they are. */
export class MonthlyFiles {
  constructor(
    private readonly stem: string,
    private readonly ending: string,
  ) {}

  /** By the name of their file, which follows the date in a record's name. Those with no date share one. */
  group<Item>(items: Item[], pathOf: (item: Item) => string): Map<string, Item[]> {
    const months = groupBy(items, (item) => /\/(\d{6})\d\d_[^/]*$/.exec(pathOf(item))?.[1] ?? "");
    return new Map(Array.from(months, ([month, own]) => [`${this.stem}${month && "-"}${month}.${this.ending}`, own]));
  }

  namesIn(layout: Layout): string[] {
    const pattern = new RegExp(`^${this.stem}(-\\d{6})?\\.${this.ending}$`);
    return listFolder(layout.localFile()).flatMap(({ name }) => (pattern.test(name) ? name : []));
  }

  remove(layout: Layout, isKept: (name: string) => boolean = () => false): void {
    for (const name of this.namesIn(layout)) if (!isKept(name)) rmSync(layout.localFile(name), { force: true });
  }
}
