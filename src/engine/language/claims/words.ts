import { anyOf } from "../../shell/any-of";
import { CODE_SHAPED } from "../../text/query-terms";
import { dictionaryWordsOf } from "../../text/spaced-words";
import { UNSPLIT_CHINESE_WORDS, NEGATING } from "./lexicon";

export interface Word {
  written: string;
  lower: string;
  start: number;
  end: number;
  /** Written as code, or shaped like an identifier, a path or a proper name. */
  named: boolean;
}

const LETTER = String.raw`[[\p{L}\p{N}\p{M}_]--\p{sc=Han}]`;
const CHUNK = new RegExp(
  String.raw`\x60([^\x60]{1,80})\x60|(\p{sc=Han}+)|(?:(?<!\S)(?:--?|[.\/@$#]|[.~]\/))?${LETTER}+(?:[.\-\/\\:@'’]{1,3}${LETTER}+)*(?:\+\+|#)?`,
  "gv",
);
const KNOWN_CHINESE = new RegExp(`(${UNSPLIT_CHINESE_WORDS.toSorted((one, other) => other.length - one.length).join("|")})`);
/** Also `API`, `utf8`, `$HOME` and `--force`, which a search need not match to the letter. */
const NAME_SHAPED = anyOf(CODE_SHAPED, /[$\d]|^[.-]|\w[.:]+\w|\p{Lu}{2}/u);
/** These begin with a negating character and negate nothing. */
const NOT_NEGATED = /^(不[同过断仅少错管论但然久]|无[论线限状]|未[来知]|别[的人名])/;

/** Whole words in order, where the search tokenizer gives overlapping pieces. */
export function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: chunk, 1: code, 2: chinese, index } of text.matchAll(CHUNK)) {
    let start = index;
    for (const written of chinese ? chineseWords(chinese) : [chunk]) {
      const named =
        code !== undefined || NAME_SHAPED.test(written) || (words.length > 0 && /^\p{Lu}./u.test(written) && !/^I['’]/.test(written));
      words.push({ written: code ?? written, lower: (code ?? written).toLowerCase(), start, end: (start += written.length), named });
    }
  }
  return words;
}

function chineseWords(run: string): string[] {
  return run.split(KNOWN_CHINESE).flatMap((piece, at) => {
    if (at % 2 === 1 || piece.length < 2) return piece || [];
    return dictionaryWordsOf(piece).flatMap((word) =>
      word.length > 1 && NEGATING.has(word[0]) && !NOT_NEGATED.test(word) ? [word[0], word.slice(1)] : word,
    );
  });
}
