import { proseStatementOf } from "../../api/citations";
import type { Entry, MarkedEntry } from "../../api/entry";
import { proseOf } from "../../platform/markdown";
import { clip, oneLine } from "../../platform/strings";
import { wordsOf as typedWordsOf } from "../language/own-words";
import { firstSentenceOf } from "../records/citations";
import { headingOf } from "../records/roles";
import { pathFactsOf } from "../store/path-facts";

const LONGEST = { name: 60, preview: 240 };
/** As decision records open: `Date: 2022-10-10`, or `* Status: accepted`. */
const FIELD = /^[\s*_-]*\p{L}[\p{L} ]{0,24}[*_]*[:：].{0,100}$/u;
/** The same as a table of two columns. */
const FIELD_ROW = /^\s*\|[^|]{0,30}\|[^|]{0,100}\|\s*$/;
const DATE_OR_STATUS = /^[\s*_|-]*(date|status|日期|状态)[*_]* *[:：|]/im;
/** A table with a column of dates or statuses is a log or a list. */
const HEADED_BY_A_FIELD = /^\s*\|[\s*_]*(date|status|日期|状态)[\s*_]*\|/i;
const DATE_ALONE = /^[\s*_]*\d{4}-\d\d-\d\d[\s*_]*$/;
const DECISION = /^([\d.]+ )?((the )?decisions?( outcome)?|决定|决策)$/i;

/** What a list shows for an entry whose own heading or text would say nothing. `current` gives those of its file that still hold. */
export function captionsOf(entry: Entry, current: () => Entry[]): Pick<MarkedEntry, "name" | "noteKind" | "preview"> {
  if (entry.speaker === "user") {
    const said = proseOf(entry.text).trim();
    const typed = typedWordsOf({ text: said });
    return typed && typed !== said ? { preview: oneLine(typed, LONGEST.preview) } : {};
  }
  if (entry.layer !== "note") return {};
  if (entry.title === "" && (entry.document === "knowledge" || entry.document === "inbox")) {
    const [sentence] = wordsOf(entry).split(/(?<=\S{3}[.!?])\s|(?<=[。！？])/);
    return { name: clip(sentence.replace(/[.。]$/, ""), LONGEST.name), noteKind: pathFactsOf(entry.path).noteKind };
  }
  if (entry.position > 1 || !isPaperwork(entry)) return {};
  const body = current().filter((each) => each.position > entry.position && !isPaperwork(each));
  const lead = body.find((each) => DECISION.test(headingOf(each))) ?? body.at(0);
  return lead ? { preview: oneLine(wordsOf(withItsList(lead)), LONGEST.preview) } : {};
}

function isPaperwork(entry: Entry): boolean {
  const { text } = entry;
  if (/^(status|状态)$/i.test(headingOf(entry))) return /^\S{1,20}$/.test(text);
  if (DATE_ALONE.test(text)) return true;
  if (HEADED_BY_A_FIELD.test(text)) return false;
  return DATE_OR_STATUS.test(text) && text.split("\n").every((line) => line.trim() === "" || FIELD.test(line) || FIELD_ROW.test(line));
}

/** "We will:" says nothing without what follows. */
function withItsList({ text }: Entry): Pick<Entry, "text"> {
  return { text: text.replace(/([:：])[ \t\r]*\n\s*\n/, "$1\n") };
}

function wordsOf({ text }: Pick<Entry, "text">): string {
  return firstSentenceOf(proseStatementOf({ layer: "note", text }));
}
