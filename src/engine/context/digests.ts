import type { Entry } from "../../api/entry";
import { SUMMARY_HEADING } from "../../api/insights";
import { PERSON_AGENT } from "../../api/names";
import { headingOf } from "../records/roles";
import { documentOf } from "../store/path-facts";
import { spacedWords } from "../text/spaced-words";
import type { EntrySource } from "./entry-source";

/** Ours, and that of a digest which an agent wrote in Chinese. */
const SUMMARY = new RegExp(`^(${SUMMARY_HEADING}|摘要|总结)$`, "i");

/** The summary of the newest session that has one for this reader. */
export function latestSummary(source: EntrySource, isUsable: (entry: Entry) => boolean): Entry[] {
  const digests = source.paths.filter((path) => documentOf(path) === "session_digest").map((path) => ({ path, time: source.timeOf(path) }));
  for (const { path } of digests.reverse().sort((one, other) => other.time - one.time)) {
    const summary = source.entriesOf(path).filter((entry) => SUMMARY.test(headingOf(entry)) && isUsable(entry));
    if (summary.length > 0) return summary;
  }
  return [];
}

/** The digests of the agents that the query names. Beside other words it takes the whole name, and "user" is just the word. */
export function namedDigests(query: string, source: EntrySource): Entry[][] {
  const words = spacedWords(query);
  const isNamed = (path: string): boolean => {
    const name = spacedWords(source.agentOf(path)?.replace(/[_-](digest|summary)$/i, "") ?? "");
    return name.trim() !== "" && name !== spacedWords(PERSON_AGENT) && words.includes(name);
  };
  return source.paths.filter((path) => documentOf(path) === "agent_digest" && isNamed(path)).map((path) => source.entriesOf(path));
}
