import { CONTEXT_SECTIONS, inFrame, type ContextSection } from "../../api/context-text";
import { byLayer, type Entry, type Layer, type MarkedEntry } from "../../api/entry";
import { doubtsOn } from "../../api/labels";
import { oneLine } from "../../platform/strings";
import { ComparedEntry, wordingKey } from "../language/likeness/copies";
import type { SearchedTerm } from "../ranking/query";
import { coverage, matchesIn } from "../ranking/snippet";
import { tokensIn } from "../text/count-tokens";
import { STOP } from "../text/sentences";
import { plainText } from "./plain";
import { inReadingOrder, renderedLinesOf, quoteLines, render, type Quote } from "./render";

const FRAME_TOKENS = tokensIn(inFrame([""]));
const RULES_FRAME_TOKENS = tokensIn(inFrame([""], { hasRules: true })) - FRAME_TOKENS;
/** A shorter excerpt says too little to be worth its citation. */
const SHORTEST_EXCERPT = 12;

export interface Allowance {
  /** For the quote with its citation. */
  tokens: number;
  /** The longest text to take whole. Without it, an entry that does not fit is left out and not cut. */
  excerpt?: number;
}

/** A context as it is being filled. It takes nothing twice, and nothing past its budget. */
export class ContextBuilder {
  private readonly quotes: (Quote & { fact: ComparedEntry; tokens: number })[] = [];
  private readonly said = new Set<string>();
  /** By id, the line that stands for an entry. */
  private readonly taught = new Map<string, string>();
  private lead = { text: "", tokens: 0 };

  constructor(
    private readonly budget: number,
    private readonly terms: SearchedTerm[],
    /** By id, for the entries that do not come with their marks. */
    private readonly doubts: ReadonlyMap<string, string[]> = new Map(),
  ) {}

  get left(): number {
    return this.budget - FRAME_TOKENS - this.lead.tokens - this.spent();
  }

  spent(section?: ContextSection): number {
    return this.quotes.reduce((sum, quote) => sum + (!section || quote.section === section ? quote.tokens : 0), 0);
  }

  /** Puts a section of our own wording before all quotes, if it fits. */
  leadWith(text: string): boolean {
    const fits = tokensIn(render([], text)) <= this.budget;
    if (fits) this.lead = { text, tokens: tokensIn(`\n${text}\n`) };
    return fits;
  }

  /** Says false only when there was something new to say and no room for it. `line` is quoted in place of its text. */
  add(entry: MarkedEntry, section: ContextSection, room: Allowance, line?: string): boolean {
    const whole = line === undefined ? this.newsIn(entry) : this.taught.has(entry.id) ? "" : line;
    if (!/[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(whole)) return true;
    const most = Math.min(room.tokens, this.left);
    let quote: Quote = { entry, section, text: whole, isBare: line !== undefined, doubts: this.doubts.get(entry.id) ?? doubtsOn(entry) };
    const textRoom = Math.min(room.excerpt ?? Infinity, most - this.costOf({ ...quote, text: "" }));
    if (room.excerpt !== undefined && textRoom >= SHORTEST_EXCERPT) quote.text = relevantExcerpt(whole, this.terms, textRoom);
    // Indenting its lines may cost more than was allowed for.
    const over = this.costOf(quote) - most;
    if (over > 0 && room.excerpt !== undefined && textRoom - over >= SHORTEST_EXCERPT)
      quote = { ...quote, text: relevantExcerpt(whole, this.terms, textRoom - over) };
    const tokens = this.costOf(quote);
    if (quote.text === "" || tokens > most) return false;
    this.quotes.push({ ...quote, tokens, fact: new ComparedEntry(entry, quote.text === plainText(entry) ? entry.text : quote.text) });
    this.said.add(wordingKey(entry, line ?? plainText(entry)));
    if (line !== undefined) this.taught.set(entry.id, line);
    return true;
  }

  /** Costs are added up by the quote, which is close but not exact. The count of the whole text decides. */
  finish(): { text: string; tokens: number; tokensByLayer: Record<Layer, number>; quotes: Quote[] } {
    for (const quotes = [...this.quotes]; ; quotes.pop()) {
      const text = render(quotes, this.lead.text);
      const tokens = tokensIn(text);
      if (tokens > this.budget) continue;
      const ordered = inReadingOrder(quotes);
      const lines = renderedLinesOf(ordered);
      const tokensByLayer = byLayer((layer) => tokensIn(lines.filter((_, at) => ordered[at].entry.layer === layer).join("")));
      return { text, tokens, tokensByLayer, quotes: ordered };
    }
  }

  /** Its text, less what is already quoted from it or from its copies. */
  private newsIn(entry: Entry): string {
    if (this.said.has(wordingKey(entry, plainText(entry)))) return "";
    const taught = this.taught.get(entry.id);
    if (taught && oneLine(taught).includes(oneLine(plainText(entry)))) return "";
    const fact = new ComparedEntry(entry);
    const related = this.quotes.filter((quote) => quote.fact.sharesSourceWith(fact));
    // A near copy may lack the very word that was asked for, and nothing stands in for the line of a command that matched.
    const shown = entry.event === "exec" ? [] : related.flatMap(({ text }) => matchesIn(text, this.terms).map(({ term }) => term));
    const isAskedFor = (line: string): boolean =>
      entry.layer === "raw" && matchesIn(line, this.terms).some(({ term }) => !shown.includes(term));
    const lines = plainText(entry).split("\n");
    if (related.some((each) => each.fact.covers(fact)) && !lines.some(isAskedFor)) return "";
    const isTold = (line: string): boolean => related.some((each) => each.fact.coversLine(line)) && !isAskedFor(line);
    const news = entry.layer === "raw" ? lines.map((line) => (isTold(line) ? "…" : line)) : lines;
    return news.filter((line, at) => line !== "…" || news[at - 1] !== "…").join("\n");
  }

  private costOf(quote: Quote): number {
    const inSection = this.quotes.filter(({ section }) => section === quote.section);
    const inFile = inSection.map(({ entry }) => entry).filter(({ path }) => path === quote.entry.path);
    const before = inFile.find(({ title }) => title === quote.entry.title) ?? inFile[0];
    const frame = quote.section === "rules" && inSection.length === 0 ? RULES_FRAME_TOKENS : 0;
    return frame + tokensIn((inSection.length > 0 ? "" : `\n${CONTEXT_SECTIONS[quote.section]}\n`) + quoteLines(quote, before));
  }
}

/** Lines, then sentences, then words, then runs of characters, each with the space that follows it. */
const PIECE = new RegExp(
  String.raw`[^\n]{1,160}(?:\n|$)|[^\n]{1,160}(?:${STOP})|[^\n]{1,80} |[^\n]{1,80}[^\p{L}\p{M}\p{N}_\n]|[^\n]{1,40}|\n`,
  "gu",
);
/** A gap's mark, or a line's indent. */
const JOINT_TOKENS = 1;

/** About this many tokens of a text: its best match, its start (an event's command), a match for each other word, and then what is nearest to a match. */
function relevantExcerpt(text: string, terms: SearchedTerm[], tokens: number): string {
  if (tokensIn(text) <= tokens) return text;
  const pieces = text.match(PIECE) ?? [];
  const matches = pieces.map((piece) => matchesIn(piece, terms));
  const covered = matches.map(coverage);
  const best = Math.max(...covered);
  const worth = pieces.map((_, at) => Math.max(...covered.map((each, other) => each / (1 + Math.abs(at - other)))));
  const order = [covered.indexOf(best), 0, ...[...pieces.keys()].sort((one, other) => worth[other] - worth[one])];
  const forEachWord = terms
    .toSorted((one, other) => other.share - one.share)
    .flatMap((word) => order.find((at) => matches[at].some(({ term }) => term === word)) ?? []);
  const chosen = new Set<number>();
  let left = tokens - JOINT_TOKENS;
  for (const at of [...order.slice(0, 2), ...forEachWord, ...order]) {
    if (chosen.has(at)) continue;
    if ((left -= tokensIn(pieces[at]) + JOINT_TOKENS) < 0) break;
    chosen.add(at);
  }
  if (chosen.size === 0) return "";
  return pieces
    .map((piece, at) => (chosen.has(at) ? piece : at === 0 || chosen.has(at - 1) ? "… " : ""))
    .join("")
    .trimEnd();
}
