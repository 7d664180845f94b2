import type { Tokenizer } from "@huggingface/tokenizers";
import { dot } from "../../../platform/vectors";
import { openWordTable } from "./word-table";

export type WordMatcher = (query: string, passages: string[]) => number[];

const MOST_CHARACTERS = { query: 300, passage: 2000 };
/** A vocabulary lists its commonest tokens first. From this place on, one counts in full. */
const RARE_ID = 20_000;

/**
 * For each of the query's tokens, its cosine with the nearest token of a passage, averaged by rarity. A multilingual model keeps a word close to its
 * translations, so this is a keyword match across languages. The model itself is not run.
 */
export function createWordMatcher(directory: string, tokenizer: Tokenizer): WordMatcher {
  const vectorOf = openWordTable(directory);
  const idsOf = (text: string, most: number): number[] => {
    const { ids, tokens } = tokenizer.encode(text.slice(0, most), { add_special_tokens: false });
    return [...new Set(ids.filter((_, at) => /[\p{L}\p{N}]/u.test(tokens[at])))];
  };

  return (query, passages) => {
    const ids = idsOf(query, MOST_CHARACTERS.query);
    const asked = ids.map(vectorOf);
    const rarities = ids.map((id) => Math.min(1, Math.log(id + 2) / Math.log(RARE_ID)) ** 2);
    const total = rarities.reduce((sum, rarity) => sum + rarity, 0);
    const cosines = new Map<number, number[]>();
    return passages.map((passage) => {
      const nearest = asked.map(() => 0);
      for (const id of idsOf(passage, MOST_CHARACTERS.passage)) {
        if (!cosines.has(id)) {
          const vector = vectorOf(id);
          cosines.set(
            id,
            asked.map((each) => dot(each, vector)),
          );
        }
        cosines.get(id)?.forEach((cosine, at) => (nearest[at] = Math.max(nearest[at], cosine)));
      }
      return nearest.reduce((sum, cosine, at) => sum + (cosine * rarities[at]) / total, 0);
    });
  };
}
