import { CITED_NUMBERS, withoutCitations } from "../../../api/citations";
import type { Entry } from "../../../api/entry";
import { untimed } from "../../../api/labels";
import { LINE_MARK, LISTED, unescaped, withoutFences } from "../../../platform/markdown";
import { once } from "../../../platform/once";
import { oneLine } from "../../../platform/strings";
import { citationsOf, linesOverlap, withoutEvidence } from "../../records/citations";
import { withoutTimes } from "../../records/events/exec";
import { headingOf } from "../../records/roles";
import { negationsIn } from "../../text/negation";
import { isTelling, tokenize } from "../../text/tokenizer";

const NEAR_EQUAL = 0.8;
/** Fewer words than this are found together by chance. */
const FEWEST_WORDS = 4;
/** In words. "Yes" may be said twice and mean two things. */
const SHORTEST_REPEAT = 2;
/** In characters. A quote in a context needs more, since it stands among its neighbours. */
const SHORTEST_REPEATED_QUOTE = 24;
/** A model rewords what it was given, so little is asked of a quotation. */
const QUOTED_TERMS = 2;

/** An entry that is compared with many others. Each form of its text is made once, when a comparison first needs it. */
export class ComparedEntry {
  private readonly citations = once(() => citationsOf(this.entry));
  private readonly bareText = once(() => withoutFences(withoutCitations(this.text)).trim());
  private readonly spellings = once(() => spellingsOf(this.bareText()));
  /** Without the numbers by which an answer cites. */
  private readonly allTerms = once(() => {
    const tokens = tokenize(withoutFences(this.text).replace(CITED_NUMBERS, ""));
    return new Set(tokens.filter(({ kind }) => isTelling(kind)).map(({ term }) => term));
  });
  private readonly read = once(() => {
    const text = withoutCitations(this.text);
    const claim = this.entry.sourceType === "summary" && LISTED.test(text) ? withoutEvidence(text) : text;
    const all = termsOf(text);
    return { all, claim: claim === text ? all : termsOf(claim) };
  });

  constructor(
    readonly entry: Entry,
    private readonly text = entry.text,
  ) {}

  /** Whether one was made from the other, or both from one source. Equal words alone may be two witnesses. */
  sharesSourceWith(other: ComparedEntry): boolean {
    return this.derivesFrom(other) || other.derivesFrom(this);
  }

  /** Whether it says all that the other claims. */
  covers(other: ComparedEntry): boolean {
    return isAmong(other.read().claim, this.read().all);
  }

  coversLine(line: string): boolean {
    const words = termsOf(line);
    return words.size >= FEWEST_WORDS && isAmong(words, this.read().all);
  }

  /** Whether they are written in nearly the same words. It costs little, and says nothing of their meaning. */
  looksLike(other: ComparedEntry): boolean {
    // The timeline tells every session in the same few words.
    if (this.entry.document === "timeline" && other.entry.document === "timeline") return true;
    const lengths = [this.bareText().length, other.bareText().length];
    if (Math.min(...lengths) < NEAR_EQUAL * Math.max(...lengths)) return false;
    const [own, others] = [this.spellings(), other.spellings()];
    let spare = Math.floor(own.size * (1 - NEAR_EQUAL) + 1e-9);
    for (const word of own) if (!others.has(word) && spare-- === 0) return false;
    return own.size >= SHORTEST_REPEAT;
  }

  /** Whether this answer from memory may have been made from the other. */
  mayQuote(other: ComparedEntry): boolean {
    const [own, others] = [this.allTerms(), other.allTerms()];
    const shared = [...others].filter((term) => own.has(term));
    return shared.length >= Math.max(1, Math.min(QUOTED_TERMS, own.size - 1, others.size - 1)) || shared.some((term) => /\d{3}/.test(term));
  }

  /** Equal for records, or digest lines, of the same thing happening again. Notes and insights have none. */
  recurrenceKey(): string | undefined {
    const [{ entry }, bareText] = [this, this.bareText()];
    if (bareText.length < 8 && this.spellings().size < SHORTEST_REPEAT) return undefined;
    // A digest's line may open with its time of day.
    if (entry.layer === "digest" && entry.links.length > 0) return untimed(bareText);
    return entry.layer === "raw" ? eventKey(entry, bareText) : undefined;
  }

  private derivesFrom(other: ComparedEntry): boolean {
    if (this.citations().length > 0)
      return this.citations().some(
        (cited) => linesOverlap(cited, other.entry) || other.citations().some((each) => linesOverlap(cited, each)),
      );
    // A summary that names no source still had one.
    const isSummary = this.entry.sourceType === "summary" && other.entry.layer !== "note" && this.entry.path !== other.entry.path;
    return isSummary && this.read().claim.size >= FEWEST_WORDS;
  }
}

/** Equal for two entries that a reader, who is shown these texts in a context, would take for one. */
export function wordingKey(entry: Entry, shown: string): string {
  const isShort = withoutTimes(shown).length < SHORTEST_REPEATED_QUOTE;
  if (entry.layer === "raw") return isShort ? entry.id : oneLine(eventKey(entry, shown));
  // "Accepted" is the status of many decisions.
  return oneLine(isShort ? `${entry.title} ${shown}` : shown);
}

/** With its heading, since the same command may fail and then pass. */
function eventKey(entry: Entry, text: string): string {
  return `${headingOf(entry)}\n${withoutTimes(text)}`;
}

function spellingsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[^\s,.!?，。！？]+/g));
}

function termsOf(text: string): Set<string> {
  const tokens = tokenize(unescaped(text.replace(LINE_MARK, "")));
  const words = new Set(tokens.flatMap(({ term, kind }) => (kind === "word" || kind === "part" ? [term] : [])));
  return negationsIn(text) > 0 ? words.add("¬") : words;
}

/** Another number, or a negation, makes another fact however alike the rest is. */
function isAmong(words: Set<string>, others: Set<string>): boolean {
  const missing = [...words].filter((word) => !others.has(word));
  const differsByNegation = others.has("¬") && !words.has("¬") && others.size * NEAR_EQUAL <= words.size + 1;
  return (
    words.size > 0 &&
    missing.length <= words.size * (1 - NEAR_EQUAL) + 1e-9 &&
    !missing.some((word) => /[\d¬]/.test(word)) &&
    !differsByNegation
  );
}
