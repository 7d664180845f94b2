import model from "wink-eng-lite-web-model";
import winkNLP, { type WinkMethods } from "wink-nlp";
import { LINE_MARK } from "../../platform/markdown";
import { NOT } from "../text/negation";
import { isQuestion, sentencesOf } from "../text/sentences";
import { plainProse } from "./prose";
import { distinctiveTermsOf } from "./terms";

/** A run of words with one job in its sentence. */
export interface TaggedPhrase {
  kind: "noun" | "name" | "pronoun" | "verb" | "preposition" | "quality" | "joint" | "other";
  text: string;
  /** The names among its words, as "Redis" is in "Redis cache". */
  names: string[];
}

/** The tagger would take a path, an identifier or a hyphenated word apart, so it reads one of these words in its place. */
const STAND_INS = { name: "Codeword", noun: "thingamajig" };
const TAKEN_APART = /`([^`\n]{1,80})`|(?<![\w@./-])(?!e\.g\b|i\.e\b)[\w@./-]{0,80}\w[._/]\w[\w./-]{0,80}\w|\b[a-z]+[A-Z]\w+|\bCodeword\b/;
const UNBROKEN = new RegExp(String.raw`${TAKEN_APART.source}|(\b\w+(?:-\w+)+|\bthingamajig\b)`, "g");
const KINDS: Record<string, TaggedPhrase["kind"] | undefined> = {
  NOUN: "noun",
  NUM: "noun",
  PROPN: "name",
  PRON: "pronoun",
  VERB: "verb",
  AUX: "verb",
  PART: "verb",
  ADP: "preposition",
  ADJ: "quality",
};
const PASSED_OVER = /^(an?|the|my|your|his|our|their|its|['’]s)$/i;
const PART_OF_A_VERB = new RegExp(`^(?:${NOT}|no)$`, "i");
const IN_FULL: Record<string, string | undefined> = {
  "n't": "not",
  ca: "can",
  wo: "will",
  "'re": "are",
  "'m": "am",
  "'ve": "have",
  "'ll": "will",
};

let tagger: WinkMethods | undefined;

/** The phrases of each sentence of an English text, questions aside if `told`. Code blocks are left out. */
export function taggedPhrasesOf(text: string, { told = false } = {}): TaggedPhrase[][] {
  const sentences = sentencesOf(plainProse(text)).filter((sentence) => !told || !isQuestion(sentence));
  return sentences.map((sentence) => joined(taggedWordsOf(sentence.replace(LINE_MARK, "").replace(/\s+/g, " "))));
}

/** A noun phrase or a name that says something, unlike "a lot". */
export function isThing({ kind, text }: Pick<TaggedPhrase, "kind" | "text">): boolean {
  return (kind === "noun" || kind === "name") && distinctiveTermsOf(text).size > 0;
}

function taggedWordsOf(sentence: string): TaggedPhrase[] {
  const unbroken: string[] = [];
  const prose = sentence.replace(UNBROKEN, (written, quoted?: string, hyphenated?: string) => {
    unbroken.push(quoted ?? written);
    return ` ${hyphenated && !/^\p{Lu}{2}/u.test(written) ? STAND_INS.noun : STAND_INS.name} `;
  });
  return tagged(prose).flatMap(([word, tag], at, all): TaggedPhrase[] => {
    const as = (kind: TaggedPhrase["kind"], text = word): TaggedPhrase[] => [
      { kind, text, names: kind === "name" && /\p{L}/u.test(text) ? [text] : [] },
    ];
    if (word === STAND_INS.name || word === STAND_INS.noun) return as(word === STAND_INS.name ? "name" : "noun", unbroken.shift());
    if (PART_OF_A_VERB.test(word) || tag === "AUX")
      return word.endsWith("'s") ? as("verb", "is") : as("verb", IN_FULL[word.replace("’", "'")]);
    if (PASSED_OVER.test(word) || tag === "ADV" || tag === "DET") return [];
    if (/^(,|and|or)$/.test(word)) return as("joint");
    if (tag === "PROPN" && at === 0 && /^\W*$/.test(all[1]?.[0] ?? "") && isCommonWord(word)) return as("noun");
    return as((/[\p{L}\p{N}]/u.test(word) && KINDS[tag]) || "other");
  });
}

function tagged(text: string): [word: string, tag: string][] {
  const nlp = (tagger ??= winkNLP(model, ["pos"]));
  const tokens = nlp.readDoc(text).tokens();
  // eslint-disable-next-line @typescript-eslint/unbound-method -- the library takes these as selectors
  const tags = tokens.out(nlp.its.pos);
  return tokens.out().map((word, at) => [word, tags[at]]);
}

/** The tagger takes most capitals for names, even that of a label such as "Status:". */
function isCommonWord(word: string): boolean {
  const lower = word.toLowerCase();
  return /^\p{Lu}\p{Ll}+$/u.test(word) && tagger?.readDoc("").isOOV(lower) === false && tagged(lower)[0][1] !== "PROPN";
}

function joined(words: TaggedPhrase[]): TaggedPhrase[] {
  const phrases: TaggedPhrase[] = [];
  for (const word of words) {
    const last = phrases.at(-1);
    const pair = `${last?.kind} ${word.kind}`;
    if (!last || !/^(verb verb|name name|(noun|name|quality) noun|quality (quality|name))$/.test(pair)) {
      phrases.push(word);
      continue;
    }
    const names = pair === "name name" ? [...last.names.slice(0, -1), [...last.names.slice(-1), ...word.names].join(" ")] : undefined;
    Object.assign(last, { kind: word.kind, text: `${last.text} ${word.text}`, names: names ?? [...last.names, ...word.names] });
  }
  return phrases;
}
