import model from "wink-eng-lite-web-model";
import winkNLP, { type WinkMethods } from "wink-nlp";
import { LONGEST_TEXT, tellingTermsOf } from "./terms";

/** A run of words with one job in its sentence. */
export interface Phrase {
  kind: "noun" | "name" | "pronoun" | "verb" | "preposition" | "quality" | "other";
  text: string;
}

/** The tagger would take a path or an identifier apart, so it reads this word in its place. */
const STAND_IN = "Codeword";
const CODE = /`([^`\n]{1,80})`|[\w@./-]{0,80}\w[._/]\w[\w./-]{0,80}\w|\b[a-z]+[A-Z]\w+|\bCodeword\b/g;
const KINDS: Record<string, Phrase["kind"] | undefined> = {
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

let tagger: WinkMethods | undefined;

/** The phrases of each sentence of an English text. Code blocks are left out. */
export function phrasesOf(text: string): Phrase[][] {
  const nlp = (tagger ??= winkNLP(model, ["sbd", "pos"]));
  const code: string[] = [];
  const prose = text
    .slice(0, LONGEST_TEXT)
    .replace(/^(`{3,})[^]*?(^\1|$(?![^]))/gm, "")
    .replace(CODE, (written, quoted?: string) => (code.push(quoted ?? written), ` ${STAND_IN} `))
    .replace(/(?<![.!?,])\n+/g, ". ");
  const sentences: Phrase[][] = [];
  nlp
    .readDoc(prose)
    .sentences()
    .each((sentence: { tokens(): { out(what?: unknown): string[] } }) => {
      // eslint-disable-next-line @typescript-eslint/unbound-method -- the library takes these as selectors
      const tags = sentence.tokens().out(nlp.its.pos);
      const words = sentence.tokens().out();
      const tagged = words.flatMap((word, at): Phrase[] => {
        if (word === STAND_IN) return [{ kind: "name", text: code.shift() ?? word }];
        if (PASSED_OVER.test(word) || tags[at] === "ADV" || tags[at] === "DET") return [];
        return [{ kind: (/[\p{L}\p{N}]/u.test(word) && KINDS[tags[at]]) || "other", text: word }];
      });
      sentences.push(joined(tagged));
    });
  return sentences;
}

/** A noun phrase or a name that says something, unlike "a lot". */
export function isThing({ kind, text }: Phrase): boolean {
  return (kind === "noun" || kind === "name") && tellingTermsOf(text).length > 0;
}

function joined(words: Phrase[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (const word of words) {
    const last = phrases.at(-1);
    const goesOn =
      last &&
      (last.kind === word.kind
        ? /noun|name|verb/.test(word.kind) && word.kind !== "pronoun"
        : word.kind === "noun" && last.kind === "quality");
    if (last && goesOn) Object.assign(last, { kind: word.kind, text: `${last.text} ${word.text}` });
    else phrases.push(word);
  }
  return phrases;
}
