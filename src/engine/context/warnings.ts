import type { Entry } from "../../api/entry";
import type { Settings } from "../../api/settings";
import type { Warning } from "../../platform/errors";
import type { Catalog } from "../index/catalog";
import type { EntryStatus } from "../status/entry-status";
import type { Layout } from "../store/layout";
import { entriesInIndex } from "./entry-source";
import { givableTest } from "./givable";
import { addPinned, pinnedOn, pinnedPaths } from "./pinned";
import { readRules } from "./rules";

/** Prose takes three to five bytes a token, in any language. Text that fits even at this rate is not worth loading the tokenizer for. */
const FEWEST_BYTES_A_TOKEN = 2.5;
const CITATION_TOKENS = 4;

/** What keeps a context from being what its owner expects. */
export async function recallWarnings(services: {
  layout: Layout;
  settings: Settings;
  catalog: Catalog;
  entryStatus: EntryStatus;
}): Promise<Warning[]> {
  const { rules, warnings } = readRules(services.layout);
  const source = entriesInIndex(services.catalog, services.entryStatus);
  const paths = pinnedPaths(source, rules, services.layout);
  const pinned = pinnedOn(source, paths, givableTest(services.entryStatus, services.entryStatus.withdrawn(), source));
  const { chosen } = pinned;
  const room = Math.min(services.settings["context.insightTokens"], services.settings["context.maxTokens"]);
  const atMost = (entries: Entry[]): number =>
    entries.reduce((sum, { text }) => sum + Buffer.byteLength(text) / FEWEST_BYTES_A_TOKEN + CITATION_TOKENS, 0);
  if (room === 0 || atMost([...chosen, ...pinned.notes]) + Math.min(room / 2, atMost(pinned.insights.flat())) <= room) return warnings;

  const { ContextBuilder } = await import("./context-builder");
  const cut = addPinned(new ContextBuilder(Infinity, []), pinned, room);
  const [pins, notes] = [cut.filter((entry) => chosen.includes(entry)), cut.filter((entry) => !chosen.includes(entry))];
  if (pins.length > 0) {
    const message = `${pins.length} of the ${chosen.length} pinned entries do not fit in every context. Unpin some, or raise memory.context.insightTokens.`;
    warnings.push({ path: pins[0].path, message });
  }
  if (notes.length > 0) {
    const message = `It is too long to be in every context whole: ${notes.length} of its ${pinned.notes.length} entries do not fit, so the most relevant are chosen. Shorten it, or raise memory.context.insightTokens.`;
    warnings.push({ path: notes[0].path, message });
  }
  return warnings;
}
