import type { Source } from "../../api/archive";
import { withoutFences } from "../../platform/markdown";
import { compareText } from "../../platform/strings";
import type { Catalog } from "../index/catalog";
import { distinctiveTermsOf, overlap } from "../language/terms";
import { linesOverlap } from "../records/citations";
import { sentencesOf } from "../text/sentences";

/** The cosine of a sentence's words with a claim's. A report of work that only names the same thing stays below it. */
const LEAST_OVERLAP = 0.5;

/** Where the agent says a claim back, in the turn that the person's message at these lines began. With no claim, it is that message. */
export function echoesOf(claim: string | undefined, lines: Source, catalog: Catalog): { lines: Source; sentence: string }[] {
  // What an import learns late is at the end of the record, under its own time.
  const said = catalog
    .entriesOf(lines.path)
    .flatMap(({ entry }) => (entry.event === "message" && entry.role === "turn" ? entry : []))
    .sort((one, other) => compareText(one.timestamp, other.timestamp));
  const at = said.findIndex((entry) => entry.speaker === "user" && linesOverlap(entry, lines));
  if (at < 0) return [];
  const later = said.slice(at + 1);
  const next = later.findIndex(({ speaker, title }) => speaker === "user" && title !== said[at].title);
  return later.slice(0, next < 0 ? undefined : next).flatMap(({ speaker, text, path, startLine, endLine }) => {
    const { sentence, shared } = closestSentence(speaker === "assistant" ? text : "", claim ?? said[at].text);
    return shared >= LEAST_OVERLAP ? { lines: { path, startLine, endLine }, sentence } : [];
  });
}

export function closestSentence(text: string, claim: string): { sentence: string; shared: number } {
  const terms = new Set(distinctiveTermsOf(claim));
  return sentencesOf(withoutFences(text))
    .map((sentence) => ({ sentence, shared: overlap(terms, new Set(distinctiveTermsOf(sentence))) }))
    .reduce((best, each) => (each.shared > best.shared ? each : best), { sentence: "", shared: 0 });
}
