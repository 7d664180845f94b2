import type { Browsing } from "../core/curation-api";
import { distinct } from "../core/grouping";
import { marked } from "../marks";
import type { Parts } from "../parts";

const DEFAULT_LIMIT = 50;

export function createBrowsing(parts: Parts, catchUp: () => Promise<void>): Browsing {
  return {
    async sources(id) {
      const [{ sourcesOf }] = await Promise.all([import("./sources"), catchUp()]);
      parts.standing.current();
      return marked(sourcesOf(id, parts), parts);
    },
    async sessions({ limit = DEFAULT_LIMIT } = {}) {
      const sessions = await (await import("./sessions")).listSessions(parts);
      return { sessions: sessions.slice(0, limit), total: sessions.length };
    },
    async fixes({ limit = DEFAULT_LIMIT, id } = {}) {
      const { fixes } = await (await import("../archivist/survey")).recentSurvey(parts);
      const proven = fixes.flatMap(({ fix, routine }) => ((id ? fix.id === id : !routine) ? fix : [])).reverse();
      const listed = distinct(proven, ({ error, diffs, steps }) => JSON.stringify([error, diffs, steps]));
      return { fixes: listed.slice(0, limit), total: listed.length };
    },
    activity: async (request = {}) => (await import("./activity")).activityOf(request, parts),
    async agents() {
      await catchUp();
      const { table } = parts.catalog.collection;
      const samples = new Map<number, number>();
      for (const path of parts.catalog.records.keys()) for (const slot of table.slotsOf(path)) samples.set(table.columns.agent[slot], slot);
      return [...samples.values()].flatMap((slot) => table.item(slot).entry.agent ?? []).sort();
    },
  };
}
