import { ENGLISH_STOP_WORDS } from "./stop-words";

export const LANGUAGES = ["english", "chinese", "other"] as const;
export type Language = (typeof LANGUAGES)[number];

// Frequent in German, French, Spanish, Portuguese, Italian, Dutch, Polish, Turkish or Vietnamese, and rare in English and in code.
const FOREIGN_WORDS = new Set(
  `und der das ist nicht ein eine mit für auf wir wird werden wie warum zu von dem den les des une est pour dans avec nous pas sur qui que
  du au le la los las una para por con cómo qué porque se en de não uma são foi che della sono per non il gli het een niet zijn van voor
  nie się jest że dla bir için ve bu ile của và không là được các`.split(/\s+/),
);

/** A rough guess, good enough to choose between an English and a multilingual model. Code counts as English. */
export function languageOf(text: string): Language {
  const sample = text.slice(0, 1000).toLowerCase();
  const words = sample.split(/[\s,.;:!?¿¡()]+/);
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  // Two ideographs say about as much as one word.
  const han = count(/\p{sc=Han}/gu) / 2;
  const otherScripts = count(/[^\P{L}\p{sc=Latin}\p{sc=Han}]/gu) / 4;
  if (han + otherScripts > count(/\p{sc=Latin}+/gu) / 3) return otherScripts < han / 10 ? "chinese" : "other";
  const foreign = new Set(words.filter((word) => FOREIGN_WORDS.has(word))).size;
  const english = new Set(words.filter((word) => ENGLISH_STOP_WORDS.has(word))).size;
  return foreign >= 2 && foreign > english ? "other" : "english";
}
