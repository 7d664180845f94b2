import { languageOf } from "../../../text/language";
import { queryLiterals } from "../../../text/query-terms";
import { askFor, listOf, TEXT, textsIn } from "../../language/prompts";
import { LONGEST_TEXT } from "../../language/terms";
import type { Strategy } from "../../stages";
import { eachItem, withKeys } from "./each-item";

/** Adds the things that an item names: people, places, products, paths and symbols. */
export const entity: Strategy<"pre-insert", { max_entities: number }> = {
  defaults: { max_entities: 10 },
  run: (items, { ask }, { max_entities }) =>
    eachItem(items, async (item, text) => {
      const task =
        "List the named things in the text, exactly as written: people, places, organisations, products, files and code symbols.";
      const listed = await askFor(ask, { task, input: { text }, field: "entities", schema: listOf(TEXT, max_entities) }, (given) =>
        textsIn(given, max_entities, (name) => text.toLowerCase().includes(name.toLowerCase())),
      );
      const entities = [...new Set([...(item.entry.files ?? []), ...(listed ?? (await namesIn(text)))])].slice(0, max_entities);
      return withKeys({ ...item, entities }, entities);
    }),
};

async function namesIn(text: string): Promise<string[]> {
  const read = text.slice(0, LONGEST_TEXT);
  // In other scripts, what is named is mostly written in Latin letters or between title marks.
  if (languageOf(read) !== "english")
    return [...queryLiterals(read), ...(read.match(/(?<=[《「])[^》」\n]{1,30}|\b[A-Z][A-Za-z\d]+/g) ?? [])];
  const { isThing, phrasesOf } = await import("../../language/grammar");
  const names = phrasesOf(read).flatMap((phrases) => phrases.filter((phrase) => phrase.kind === "name" && isThing(phrase)));
  return [...names.map((phrase) => phrase.text), ...queryLiterals(read)];
}
