import { TITLE_SEPARATOR, withoutStamp } from "../../../api/entry";
import { withoutBullet } from "../../../platform/markdown";
import { closenessOf } from "../../../platform/vectors";
import type { Item } from "../../index/item";
import { KeyIndex } from "../indexes/key-index";
import { SHARE } from "../options";
import type { Query } from "../query";
import { baseStructure, type StructureType } from "./base";
import { depthOf, LOOK_UP_DEFAULTS, lookUp, rescored } from "./look-up";

const DEFAULTS = { match: "fuzzy", key: "title", fuzzy_threshold: 0.7, semantic_threshold: 0.1, case_sensitive: false };
const ONLY_KEYS = "searches only each entry's key";
const LONGEST_KEY = 200;

const KEYS: Record<string, (item: Item) => string[]> = {
  title: ({ entry }) => withoutStamp(entry.title).split(TITLE_SEPARATOR),
  first_line: ({ text, entry }) => withoutBullet((text ?? entry.text).trim()).split("\n", 1),
  keywords: ({ keywords = [] }) => keywords,
  entities: ({ entities = [] }) => entities,
};

/** An entry is found by its key alone. One that has no key of the chosen kind goes by its first line. */
export const keyValue: StructureType<typeof DEFAULTS> = {
  defaults: DEFAULTS,
  shaping: ["key"],
  choices: { match: ["exact", "fuzzy", "semantic"], key: Object.keys(KEYS) },
  ranges: { fuzzy_threshold: SHARE, semantic_threshold: SHARE },
  leavesOut: () => ONLY_KEYS,
  blindSpot: ONLY_KEYS,
  create(holdings, given) {
    const options = { ...LOOK_UP_DEFAULTS, ...given };
    const { collection } = holdings;
    const keys = holdings.attach("keys", () => new KeyIndex(collection.table, options.case_sensitive));
    const base = baseStructure(holdings);

    function matches(query: Query): Map<number, number> {
      const { text, keywords = [], embedding, filter } = query;
      if (options.match === "semantic" && embedding) {
        const { top, scores } = collection.searchVectors(embedding.vector, embedding.matrix, filter, depthOf(query, options));
        const close = top.filter((slot) => closenessOf(scores[slot], embedding.relatedCosine) >= options.semantic_threshold);
        return new Map(close.map((slot) => [slot, scores[slot]]));
      }
      const found = [text, ...keywords].flatMap((key) => [
        ...(options.match === "exact" ? keys.exact(key) : keys.fuzzy(key, options.fuzzy_threshold)),
      ]);
      return new Map(found.sort((one, other) => one[1] - other[1]));
    }

    return {
      ...base,
      shape(item) {
        const chosen = KEYS[options.key](item).filter((key) => key.trim() !== "");
        return [...new Set(chosen.length > 0 ? chosen : KEYS.first_line(item))].map((key) => ({
          ...item,
          text: key.slice(0, LONGEST_KEY),
        }));
      },
      retrieve(query) {
        const words = lookUp(collection, { ...query, hints: { indexes: ["text"] } }, options, base.sorted);
        return rescored(words, matches(query), depthOf(query, options), base.sorted);
      },
    };
  },
};
