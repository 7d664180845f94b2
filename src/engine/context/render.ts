import { contained, CONTEXT_SECTIONS, inFrame, type ContextSection } from "../../api/context-text";
import { TITLE_SEPARATOR, withoutStamp, type Entry } from "../../api/entry";
import { dayOf, tagged } from "../../api/labels";

export interface Quote {
  entry: Entry;
  section: ContextSection;
  text: string;
  /** It stands alone, with no day or heading. */
  isBare?: boolean;
  /** Why it may not hold. */
  doubts?: string[];
}

/** By section, then by file in the order first chosen, then as in the file, so that a log reads as it happened. */
export function inReadingOrder(quotes: Quote[]): Quote[] {
  const [sections, paths] = [Object.keys(CONTEXT_SECTIONS), quotes.map(({ entry }) => entry.path)];
  return quotes.toSorted(
    (one, other) =>
      sections.indexOf(one.section) - sections.indexOf(other.section) ||
      paths.indexOf(one.entry.path) - paths.indexOf(other.entry.path) ||
      one.entry.position - other.entry.position,
  );
}

export function render(quotes: Quote[], lead = ""): string {
  const ordered = inReadingOrder(quotes);
  const body = renderedLinesOf(ordered).map(
    (lines, at) => (ordered[at - 1]?.section === ordered[at].section ? "" : `\n${CONTEXT_SECTIONS[ordered[at].section]}\n`) + lines,
  );
  const hasRules = quotes.some(({ section }) => section === "rules");
  return quotes.length === 0 && !lead ? "" : inFrame([(lead && `\n${lead}\n`) + body.join("")], { hasRules });
}

/** What each of these quotes becomes, when they stand in this order. */
export function renderedLinesOf(ordered: Quote[]): string[] {
  return ordered.map((quote, at) => {
    const before = ordered[at - 1] as Quote | undefined;
    return quoteLines(quote, before?.section === quote.section && before.entry.path === quote.entry.path ? before.entry : undefined);
  });
}

/** A file's first quote is cited as `PATH:LINE`, and the next ones by line alone. */
export function quoteLines(quote: Quote, before?: Entry): string {
  const { path, startLine } = quote.entry;
  return `${contained(`${before ? "" : path.replace(/^(?=[\s#:]|- )/, "./")}:${startLine} ${labelled(quote, before)}`)}\n`;
}

/** Day and headings are given when they change. */
export function labelled({ entry, text, isBare, doubts = [] }: Quote, before?: Entry): string {
  const day = dayOf(entry);
  const isKnown = before ? dayOf(before) === day : entry.path.replace(/[-_./]/g, "").includes(day.replaceAll("-", ""));
  const headings = withoutStamp(entry.title).split(TITLE_SEPARATOR);
  const earlier = before ? withoutStamp(before.title).split(TITLE_SEPARATOR) : [];
  const firstNew = headings.findIndex((heading, at) => heading !== earlier[at]);
  // In a log the last heading says who spoke or what happened, which matters every time.
  const shown =
    firstNew >= 0 ? headings.slice(firstNew) : entry.layer === "raw" || headings.length < earlier.length ? headings.slice(-1) : [];
  const label = [isKnown ? "" : day, shown.filter((heading) => heading !== text).join(TITLE_SEPARATOR)].filter(Boolean).join(" ");
  return tagged(doubts, label && !isBare ? `${label}: ${text}` : text);
}
