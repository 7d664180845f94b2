import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { withoutFences } from "../../platform/markdown";
import { countIn, overlap } from "../language/likeness/overlap";
import { distinctiveTermsOf } from "../language/terms";
import { linesOverlap } from "../records/citations";
import { isReply } from "../records/event-kinds";
import { eventsAmong, turnsOf } from "../records/turns";
import { sentencesOf } from "../text/sentences";

/** The cosine of a sentence's words with a claim's. A report of work that only names the same thing stays below it. */
const LEAST_OVERLAP = 0.5;

/** Not asked of the catalog, which may hold the notes alone. */
export type RecordEntries = (path: string) => Entry[];

/** Where the agent says a claim back, in the turn that the person's message at these lines began. With no claim, it is that message. */
export function saidBack(claim: string | undefined, lines: Source, recordEntries: RecordEntries): { lines: Source; sentence: string }[] {
  const turns = turnsOf(eventsAmong(recordEntries(lines.path)));
  const said = turns.flatMap(({ request }) => request?.pieces ?? []).find((piece) => linesOverlap(piece, lines));
  if (!said) return [];
  const replies = turns.find(({ request }) => request?.pieces.includes(said))?.events.filter(isReply) ?? [];
  return replies
    .flatMap(({ pieces }) => pieces)
    .flatMap(({ text, path, startLine, endLine }) => {
      const { sentence, shared } = closestSentence(text, claim ?? said.text);
      return shared >= LEAST_OVERLAP ? { lines: { path, startLine, endLine }, sentence } : [];
    });
}

/** A message without the sentences that state these claims. It is empty where it cannot be told which do. */
export function withoutClaims(message: string, claims: string[]): string {
  const sentences = sentencesOf(message).map((text) => ({ text, terms: distinctiveTermsOf(text), isGone: false }));
  for (const claim of claims.map((each) => distinctiveTermsOf(each))) {
    const stating = sentences.filter(({ terms }) => overlap(claim, terms) >= LEAST_OVERLAP);
    // A model may have drawn on other sentences too.
    const unstated = new Set([...claim].filter((term) => !stating.some(({ terms }) => terms.has(term))));
    if (stating.length === 0 || sentences.some(({ terms }) => countIn(unstated, terms) > 0)) return "";
    // What follows a rule in its paragraph, or on its subject, may be its reason or the rest of it.
    let isInParagraph = false;
    for (const sentence of sentences.slice(sentences.indexOf(stating[0]))) {
      isInParagraph ||= countIn(claim, sentence.terms) > 0;
      sentence.isGone ||= isInParagraph;
      if (/\n[ \t]*\n/.test(sentence.text)) isInParagraph = false;
    }
  }
  return sentences
    .map(({ text, isGone }) => (isGone ? text.replace(/.+/g, "") : text))
    .join("")
    .trim();
}

export function closestSentence(text: string, claim: string): { sentence: string; shared: number } {
  const terms = distinctiveTermsOf(claim);
  return sentencesOf(withoutFences(text))
    .map((sentence) => ({ sentence, shared: overlap(terms, distinctiveTermsOf(sentence)) }))
    .reduce((best, each) => (each.shared > best.shared ? each : best), { sentence: "", shared: 0 });
}
