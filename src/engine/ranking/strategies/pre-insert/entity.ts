import { bodyOf, type Item } from "../../../index/item";
import { shareIn } from "../../../language/likeness/overlap";
import { plainProse } from "../../../language/prose";
import { literalsOf, termsOf } from "../../../language/terms";
import { listOf, TEXT } from "../../../models/chat/schemas";
import { roleOf, speakerOf } from "../../../records/roles";
import { languageOf } from "../../../text/language";
import { askFor, textsIn } from "../../prompts";
import type { Strategy } from "../../stages";
import { eachItem, withKeys } from "./each-item";

/** In words. A small model lists whole clauses. */
const LONGEST_NAME = 8;

/** Adds the things that an item names: people, places, products, paths and symbols. */
export const entity: Strategy<"pre-insert", { max_entities: number }> = {
  defaults: { max_entities: 10 },
  run: (items, { ask }, { max_entities }) =>
    eachItem(items, async (item, text) => {
      const task =
        "List the named things in the text, exactly as written: people, places, organisations, products, files and code symbols.";
      const listed = await askFor(ask, { task, input: { text }, field: "entities", schema: listOf(TEXT, max_entities) }, (given) =>
        textsIn(
          given,
          max_entities,
          (name) =>
            termsOf(name).size <= LONGEST_NAME &&
            text.toLowerCase().includes(name.toLowerCase()) &&
            shareIn(termsOf(name), termsOf(text)) === 1,
        ),
      );
      const entities = [...new Set([...(item.entry.files ?? []), ...(listed ?? (await namesIn(item)))])].slice(0, max_entities);
      return withKeys({ ...item, entities }, entities);
    }),
};

/** A heading has capitals whatever it says, so only its code counts. */
async function namesIn(item: Item): Promise<string[]> {
  const [{ entry }, text] = [item, bodyOf(item)];
  const literals = literalsOf(entry.layer === "raw" ? text : `${text}\n${entry.title}`);
  if (roleOf(entry) === "action") return literals;
  const speaker = roleOf(entry) === "turn" && !entry.speaker ? [speakerOf(entry)].filter(Boolean) : [];
  // In other scripts, what is named is mostly written in Latin letters or between title marks.
  if (languageOf(text) !== "english") {
    const marked = plainProse(text).match(/(?<=[《「])[^》」\n]{1,30}|(?<![\w./-])[A-Z][A-Za-z\d]+(?: [A-Z][A-Za-z\d]+)*(?![\w/-]|\.\w)/g);
    return [...speaker, ...literals, ...(marked ?? [])];
  }
  const { isThing, taggedPhrasesOf } = await import("../../../language/grammar");
  const names = taggedPhrasesOf(text).flatMap((phrases) => phrases.flatMap((phrase) => phrase.names));
  return [...speaker, ...names.filter((name) => isThing({ kind: "name", text: name })), ...literals];
}
