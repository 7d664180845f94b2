import type { Source } from "../../api/archive";
import { lettersOf, oneLine } from "../../platform/strings";
import { requestIn } from "../language/headline";
import { blanked } from "../records/blanked";
import { firstParagraphOf, linesOverlap, overlapsAny } from "../records/citations";
import { isRequest, type RecordedEvent } from "../records/event-kinds";
import { cutAtSentenceEnds } from "../text/sentences";
import { withoutClaims } from "./said-back";

/** In characters. Less of a line that was cut short could be the start of anything. */
const LEAST_KEPT = 20;

/** What must not be retold from the records. It is plain data, so that a hook can have it with no index. */
export interface Withdrawn {
  /** The recorded events that were forgotten or corrected. An open record's lines may move, so each has its heading too. */
  events: (Source & { title: string })[];
  /** The statements of digests and insights that were, as they were written. */
  statements: string[];
  /**
   * The lines behind each lesson, note or insight that holds no longer. Those of a lesson that was only retired still say what happened.
   * `claim` is what a lesson said, where that is known.
   */
  sources: (Source & { isOnlyRetired?: true; claim?: string })[];
  /** The person's rules in their own words, live or not. Only the lesson's note speaks for one. */
  rules: string[];
}

/** The same, once the events' present lines are known. */
export type WithdrawnLines = Omit<Withdrawn, "events"> & { events: Source[] };

/**
 * What may be retold of a record's events, in a hand-over, a recap or `why`.
 * The timeline, search and `get` show the record itself, where a person finds what to forget or erase, so they lack only forgotten entries.
 */
export function retellable(events: RecordedEvent[], withdrawn: WithdrawnLines): RecordedEvent[] {
  return blanked(events, ({ source }) => overlapsAny(source, withdrawn.events)).map((event) =>
    event.type === "message" && bringsBack(event.source, event.text, withdrawn) ? { ...event, text: taskLeftIn(event, withdrawn) } : event,
  );
}

/** A request may set a task beside the lesson that has ended. */
function taskLeftIn(message: RecordedEvent<"message">, { sources, rules }: WithdrawnLines): string {
  const claims = sources.filter((lines) => !lines.isOnlyRetired && linesOverlap(lines, message.source)).map(({ claim = "" }) => claim);
  const rest = isRequest(message) && claims.length > 0 ? withoutClaims(message.text, claims) : "";
  return requestIn(rest) && !isOnlyRules(rest, rules) ? rest : "";
}

/** A test of whether a text is in one of these statements of digests and insights. A digest sets it after a label or another, and may cut it short. */
export function saidInTest(statements: string[]): (text: string) => boolean {
  const tails = statements
    .map(firstParagraphOf)
    .flatMap((line) => [line, ...Array.from(line.matchAll(/[:;→] /g), ({ index }) => line.slice(index + 2))]);
  const cuts = tails.map((tail) => tail.slice(0, Math.max(tail.lastIndexOf("…"), 0))).filter((kept) => kept.length >= LEAST_KEPT);
  return (text) => {
    const said = oneLine(text).replace(/…$/, "");
    return said !== "" && (tails.some((tail) => tail.startsWith(said)) || cuts.some((kept) => said.startsWith(kept)));
  };
}

/** Whether retelling this message would bring back a lesson or a note that holds no longer. */
export function bringsBack(message: Source, text: string, { sources, rules }: Pick<Withdrawn, "sources" | "rules">): boolean {
  return sources.some((lines) => linesOverlap(lines, message) && (!lines.isOnlyRetired || isOnlyRules(text, rules)));
}

/** Whether a message says nothing besides these quotations of the person's. A rule is quoted without its lead-in, such as "Remember that". */
export function isOnlyRules(message: string, quotes: string[]): boolean {
  const keysOf = (text: string): string[] => text.split("\n").flatMap(cutAtSentenceEnds).map(lettersOf).filter(Boolean);
  const [said, rules] = [keysOf(message.replace(/^.{0,40}[:：]$/gm, "")), quotes.flatMap(keysOf)];
  const isRule = (sentence: string): boolean => rules.some((rule) => sentence.endsWith(rule) && rule.length * 2 >= sentence.length);
  return said.length > 0 && said.every(isRule);
}
