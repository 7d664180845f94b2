import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesIn } from "../../src/engine/ranking/snippet";
import { queryTerms } from "../../src/engine/text/query-terms";
import { rootOf, stem, tokenize } from "../../src/engine/text/tokenizer";

test("ASCII text has the same tokens whether or not other letters stand near it", () => {
  const pieces = fc.oneof(fc.string({ maxLength: 3 }), fc.constantFrom("get", "HTTP", "Url", "2", "_", ".", "::", "++", "#", " ", "’", "—", "…"));
  const property = fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
    const text = parts.join("");
    expect(tokenize(`${text} é`).slice(0, -1)).toEqual(tokenize(text));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each(["parseHTTPResponse", "utf8Decode", "XMLHttpRequest", "max_pool.size", "getURLs"])("%s splits alike with an accented part after it", (name) => {
  const partsOf = (text) => tokenize(text).map(({ term }) => term).filter((term) => /^[a-z\d]+$/.test(term));
  const plain = partsOf(`${name}/q`).filter((term) => !term.endsWith("q"));
  expect(plain.length).toBeGreaterThan(1);
  expect(partsOf(`${name}/ж`)).toEqual(plain);
});

test("a word holds the root of its stem", () => {
  const starts = ["", "d", "l", "t", "sk", "hop", "happ", "poss", "relat", "gener", "nation", "play"];
  const endings = ["", ..."s y e ies ied ying ing ed eed ly li bly able ability ibility ation ational ization ivity ency ancy ator ness ful icate".split(" ")];
  const words = starts.flatMap((start) => endings.flatMap((first) => endings.map((second) => start + first + second))).filter(Boolean);
  expect(words.filter((word) => rootOf(stem(word)) === "" || !word.startsWith(rootOf(stem(word))))).toEqual([]);
});

test.each([
  ["a few words", "getUser café 连接池 c# dying src/pool.ts 1.2 __"],
  ["a long query", `getUser ${Array.from({ length: 50 }, (_, at) => `w${at}`).join(" ")}`],
])("the matches of %s are those among all the tokens of a text", (_, query) => {
  const terms = queryTerms(query).map((term) => ({ ...term, share: 1 }));
  const inAscii = ["get", "User", "CAFE", "c", "#", "Dying", "src\\pool", "ts", "v1", "2", "w7", "_", ".", "’", " ", "\t", "\n", "\r\n"];
  const pieces = fc.oneof({ weight: 20, arbitrary: fc.constantFrom(...inAscii) }, fc.constantFrom("café", "连", "接池", "ｕｓｅｒ"));
  const property = fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
    const text = parts.join("");
    const whole = tokenize(text).filter(({ term }) => terms.some(({ spellings }) => spellings.includes(term)));
    expect(matchesIn(text, terms).map(({ start, end }) => [start, end])).toEqual(whole.map(({ start, end }) => [start, end]));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
