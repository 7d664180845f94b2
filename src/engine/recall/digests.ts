import type { Entry } from "../core/entry";
import { headingOf } from "../index/roles";
import { placeOf } from "../store/place";
import type { Shelf } from "./shelf";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const NOT_OF_A_NAME = new RegExp(String.raw`[^\p{L}\p{N}]+|(?=[${UNSPACED}])|(?<=[${UNSPACED}])`, "u");

/** The summary of the newest session that has one for this reader. */
export function latestSummary(shelf: Shelf, isUsable: (entry: Entry) => boolean): Entry[] {
  const digests = shelf.paths.filter((path) => /\/digest\/by_session\//i.test(path)).map((path) => ({ path, time: shelf.timeOf(path) }));
  for (const { path } of digests.reverse().sort((one, other) => other.time - one.time)) {
    const summary = shelf.entriesOf(path).filter((entry) => /^(summary|摘要|总结)$/i.test(headingOf(entry)) && isUsable(entry));
    if (summary.length > 0) return summary;
  }
  return [];
}

/** The digests of the agents that the query names. "user" is also the person's agent name, but in a query it is nearly always just the word. */
export function namedDigests(query: string, shelf: Shelf): Entry[][] {
  const spaced = (text: string): string => ` ${text.toLowerCase().split(NOT_OF_A_NAME).filter(Boolean).join(" ")} `;
  const words = spaced(query);
  const isNamed = (path: string): boolean => {
    const name = spaced(placeOf(path).agent?.replace(/(\.auto|[_-](digest|summary))$/i, "") ?? "");
    return name.trim() !== "" && name !== " user " && words.includes(name);
  };
  return shelf.paths.filter((path) => /\/digest\/by_agent\//i.test(path) && isNamed(path)).map((path) => shelf.entriesOf(path));
}
