import type { Source } from "../../api/archive";
import { splitLines } from "../../platform/decode-text";
import { PUNCTUATION } from "../../platform/markdown";
import { sidesOfDiff, withoutMatches } from "./mapped-text";

type Place = [start: number, end: number];

/** Wherever it stands, also in code: erasing must not miss a form. */
const ESCAPING = new RegExp(String.raw`\\(?=${PUNCTUATION})`, "g");

/** The text in lower case, and how JSON may have escaped it. */
export function escapedForms(text: string): string[] {
  const inJson = [text, folded(text)].map((each) => JSON.stringify(each).slice(1, -1));
  const inAscii = inJson.map((each) =>
    each.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
  return [...new Set([text, ...inJson, ...inAscii].map(folded))];
}

/** Lower case, with every character where it was. */
export function folded(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

/** Of a text that someone gave to be found. */
export function linesOfPhrase(phrase: string): string[] {
  return splitLines(phrase.trim());
}

/**
 * What counts as an occurrence, both to erase a text and to keep it out: in any letter case, behind Markdown's escapes, and on either side
 * of a diff. `find` is given each such reading in lower case. The places are in `written`, in order, and may overlap.
 */
export function occurrencesIn(written: string, find: (reading: string) => Place[]): Place[] {
  const throughEscapes = (text: string): Place[] => {
    const plain = withoutMatches(text, ESCAPING);
    return plain.text === text ? find(text) : find(text).concat(find(plain.text).map((place) => plain.spanOf(...place)));
  };
  const lower = folded(written);
  const inDiff = sidesOfDiff(lower).flatMap((side) =>
    throughEscapes(side.text).flatMap(([start, end]) =>
      // Line by line, so that the signs and the other side's lines stay.
      Array.from(side.text.slice(start, end).matchAll(/.+/g), ({ 0: line, index }) =>
        side.spanOf(start + index, start + index + line.length),
      ),
    ),
  );
  return throughEscapes(lower)
    .concat(inDiff)
    .sort(([one], [other]) => one - other);
}

function finderFor(phrase: string): (reading: string) => Place[] {
  const forms = escapedForms(linesOfPhrase(phrase).join("\n")).filter((form) => form !== "");
  return (reading) => {
    const places: Place[] = [];
    for (const form of forms)
      for (let at = reading.indexOf(form); at >= 0; at = reading.indexOf(form, at + form.length)) places.push([at, at + form.length]);
    return places;
  };
}

export function matcherFor(phrase: string): (written: string) => boolean {
  const find = finderFor(phrase);
  return (written) => occurrencesIn(written, find).length > 0;
}

export function matchingLines(path: string, lines: string[], text: string): Source[] {
  const [written, found] = [lines.join("\n"), [] as Source[]];
  let [startLine, nextLineAt] = [0, 0];
  for (const [start, end] of occurrencesIn(written, finderFor(text))) {
    while (nextLineAt <= start) nextLineAt += lines[startLine++].length + 1;
    const endLine = startLine + written.slice(start, end).split("\n").length - 1;
    if (endLine > (found.at(-1)?.endLine ?? 0)) found.push({ path, startLine, endLine });
  }
  return found;
}
