import type { Entry } from "../../../core/entry";
import type { Triple } from "../../../index/item";
import { headingOf, roleOf } from "../../../index/roles";
import { languageOf } from "../../../text/language";
import { askFor, isDrawnFrom, listOf, TEXT } from "../../language/prompts";
import { LONGEST_TEXT } from "../../language/terms";
import type { Strategy } from "../../stages";
import { eachItem, withKeys } from "./each-item";

const CHINESE_FACT = /([\p{L}\p{N}_./ -]{2,20}?)(是|使用|采用|依赖|需要|包含|位于|负责|改为|改用|支持|导致)([\p{L}\p{N}_./ -]{2,20})/gu;
const TRIPLE = { type: "array", items: TEXT, minItems: 3, maxItems: 3 };

/** Adds subject-relation-object facts. With `only`, they are indexed in place of the text. */
export const triple: Strategy<"pre-insert", { max_triples: number; only: boolean }> = {
  defaults: { max_triples: 12, only: false },
  run: (items, { ask }, { max_triples, only }) =>
    eachItem(items, async (item, text) => {
      const [speaker, task] = [
        speakerOf(item.entry),
        "List the facts that the text states, each as [subject, relation, object]. Name the speaker instead of I or we.",
      ];
      const question = { task, input: { speaker, text }, field: "triples", schema: listOf(TRIPLE, max_triples), maxTokens: 300 };
      const listed = await askFor(ask, question, (given) => soundTriples(given, `${speaker} ${text}`));
      const triples = (listed ?? (await factsIn(item.text ?? item.entry.text, speaker))).slice(0, max_triples);
      const said = triples.map((each) => `${each.join(" ")}.`);
      return only && triples.length > 0 ? { ...item, triples, text: said.join(" ") } : withKeys({ ...item, triples }, said);
    }),
};

function speakerOf(entry: Entry): string {
  return roleOf(entry) === "turn" ? headingOf(entry) : (entry.agent ?? "team");
}

function soundTriples(given: unknown, source: string): Triple[] | undefined {
  const isSound = (each: unknown): each is Triple =>
    Array.isArray(each) &&
    each.length === 3 &&
    each.every((part) => typeof part === "string" && part.length <= 100) &&
    [each[0], each[2]].every((end) => isDrawnFrom(end, source));
  const triples = (Array.isArray(given) ? given : []).filter(isSound);
  return triples.length > 0 ? triples : undefined;
}

/** A verb joins the sentence's subject to the next thing, and a preposition joins two things. */
async function factsIn(text: string, speaker: string): Promise<Triple[]> {
  if (languageOf(text) !== "english")
    return Array.from(text.slice(0, LONGEST_TEXT).matchAll(CHINESE_FACT), ([, subject, relation, object]) => [
      subject.trim(),
      relation,
      object.trim(),
    ]);
  const { isThing, phrasesOf } = await import("../../language/grammar");
  const triples: Triple[] = [];
  for (const phrases of phrasesOf(text)) {
    let [subject, last, relation] = [speaker, "", [] as string[]];
    for (const phrase of phrases) {
      const { kind, text: words } = phrase;
      if (kind === "verb" && relation.length === 0 && last && triples.at(-1)?.[2] !== last) subject = last;
      if (kind === "verb") [last, relation] = [subject, [...relation, words]];
      else if (kind === "preposition") relation.push(words);
      else if (isThing(phrase) || (kind === "quality" && relation.length > 0)) {
        if (last && relation.length > 0 && last !== words) triples.push([last, relation.join(" "), words]);
        [last, relation] = [words, []];
      } else [last, relation] = [/^(i|we)$/i.test(words) ? speaker : "", []];
    }
  }
  return triples;
}
