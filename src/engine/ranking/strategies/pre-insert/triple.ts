import { withoutTicks } from "../../../../platform/markdown";
import { bodyOf, type Triple } from "../../../index/item";
import type { TaggedPhrase } from "../../../language/grammar";
import { isDrawnFrom } from "../../../language/likeness/retelling";
import { plainProse } from "../../../language/prose";
import { listOf, TEXT } from "../../../models/chat/schemas";
import { roleOf, speakerOf } from "../../../records/roles";
import { languageOf } from "../../../text/language";
import { askFor } from "../../prompts";
import type { Strategy } from "../../stages";
import { eachItem, withKeys } from "./each-item";

/** A word that only leads into the clause, the subject, the verb with any negation, and the object. */
const CHINESE_FACT =
  /(?:但是|可是|于是|而且|所以|因为|如果)?([\p{L}\p{N}_./ -]{2,20}?)((?:不再?|没有?|未)?(?:(?<![但可于还总或])是|使用|采用|依赖|需要|包含|位于|负责|改为|改用|支持|导致))了?([\p{L}\p{N}_./ -]{2,20})/gu;
const TRIPLE = { type: "array", items: TEXT, minItems: 3, maxItems: 3 };

/** Adds subject-relation-object facts. With `only`, they are indexed in place of the text. */
export const triple: Strategy<"pre-insert", { max_triples: number; only: boolean }> = {
  defaults: { max_triples: 12, only: false },
  leavesOut: ({ only }) => (only ? "searches only the facts that it picks out of an entry" : undefined),
  run: (items, { ask }, { max_triples, only }) =>
    eachItem(items, async (item, text) => {
      const [speaker, task] = [
        speakerOf(item.entry),
        "List the facts that the text states, each as [subject, relation, object]. Name the speaker instead of I or we.",
      ];
      const question = { task, input: { speaker, text }, field: "triples", schema: listOf(TRIPLE, max_triples), maxTokens: 300 };
      const listed = await askFor(ask, question, (given) => soundTriples(given, `${speaker} ${text}`));
      const triples = (listed ?? (await factsIn(roleOf(item.entry) === "action" ? "" : bodyOf(item), speaker))).slice(0, max_triples);
      const said = triples.map((each) => `${each.join(" ")}.`);
      return only && triples.length > 0 ? { ...item, triples, text: said.join(" ") } : withKeys({ ...item, triples }, said);
    }),
};

function soundTriples(given: unknown, source: string): Triple[] | undefined {
  const isSound = (each: unknown): each is Triple =>
    Array.isArray(each) &&
    each.length === 3 &&
    each.every((part) => typeof part === "string" && part.trim() !== "" && part.length <= 100) &&
    [each[0], each[2]].every((end) => isDrawnFrom(end, source));
  const triples = (Array.isArray(given) ? given : []).filter(isSound);
  return triples.length > 0 ? triples : undefined;
}

async function factsIn(text: string, speaker: string): Promise<Triple[]> {
  const language = languageOf(text);
  if (language === "other") return [];
  if (language === "chinese") {
    const matches = withoutTicks(plainProse(text)).matchAll(CHINESE_FACT);
    return Array.from(matches, ([, subject, relation, object]) => [subject.trim().replace(/^我们?$/, speaker), relation, object.trim()]);
  }
  const { isThing, taggedPhrasesOf } = await import("../../../language/grammar");
  let topic = "";
  return taggedPhrasesOf(text, { told: true }).flatMap((phrases) => {
    const triples = factsOfSentence(phrases, { speaker, topic }, isThing);
    topic = triples.find(([subject]) => subject !== speaker)?.[0] ?? topic;
    return triples;
  });
}

/** A verb joins its subject to the next thing or list of things, and a preposition joins two things. "It" is the last subject, `topic`. */
function factsOfSentence(
  phrases: TaggedPhrase[],
  { speaker, topic }: Record<string, string>,
  isThing: (phrase: TaggedPhrase) => boolean,
): Triple[] {
  const triples: Triple[] = [];
  // `open` is a thing that no fact has used yet, and so the subject of a verb that follows.
  let [subject, last, open, relation] = [speaker, "", undefined as string | undefined, [] as string[]];
  phrases.forEach((phrase, at) => {
    const { kind, text: words } = phrase;
    if (kind === "verb") {
      subject = open ?? subject;
      [last, open, relation] = [subject, undefined, [...relation, words]];
    } else if (kind === "preposition") {
      relation.push(words);
    } else if (isThing(phrase) || (kind === "quality" && relation.length > 0)) {
      const before = triples.at(-1);
      const isListed = phrases[at - 1]?.kind === "joint" && before?.[2] === last && phrases[at + 1]?.kind !== "verb";
      if (isListed) triples.push([before[0], before[1], words]);
      else if (relation.length === 0) open = words;
      else if (last && last !== words) triples.push([last, relation.join(" "), words]);
      [last, relation] = [words, []];
    } else if (kind === "pronoun" && relation.length === 0 && !/^(that|which|who)$/.test(words)) {
      [last, open] = ["", /^(i|we)$/i.test(words) ? speaker : /^(it|this|they|he|she)$/i.test(words) ? topic : ""];
    } else {
      [last, open, relation] = [kind === "joint" ? last : "", kind === "pronoun" && relation.length === 0 ? last : open, []];
    }
  });
  return triples;
}
