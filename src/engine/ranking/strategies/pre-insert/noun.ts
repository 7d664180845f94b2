import { bodyOf } from "../../../index/item";
import { languageOf } from "../../../text/language";
import type { Strategy } from "../../stages";
import { eachItem, withKeys } from "./each-item";

/** Adds the noun phrases of English text as keywords. */
export const noun: Strategy<"pre-insert", { max_phrases: number }> = {
  defaults: { max_phrases: 10 },
  async run(items, _, { max_phrases }) {
    const { isThing, taggedPhrasesOf } = await import("../../../language/grammar");
    return eachItem(items, (item) => {
      const text = bodyOf(item);
      const phrases = languageOf(text) === "english" ? taggedPhrasesOf(text).flat() : [];
      const nouns = [
        ...new Set(
          phrases.flatMap((phrase) => (phrase.kind === "noun" && isThing(phrase) && /\p{L}/u.test(phrase.text) ? phrase.text : [])),
        ),
      ].slice(0, max_phrases);
      return withKeys({ ...item, keywords: [...new Set([...(item.keywords ?? []), ...nouns])] }, nouns);
    });
  },
};
