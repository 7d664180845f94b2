import { proseStatementOf } from "../../api/citations";
import type { Entry, MarkedEntry } from "../../api/entry";
import { proseOf } from "../../platform/markdown";
import { clip, oneLine } from "../../platform/strings";
import { typedWordsOf } from "../language/own-words";
import { requestLineOf } from "../language/shorten";
import { firstParagraphOf } from "../records/citations";
import { headingOf } from "../records/roles";
import { pathFactsOf } from "../store/path-facts";
import { isOnlyFields } from "../text/date-lines";
import { sentencesOf, withoutFullStop } from "../text/sentences";

const LONGEST = { name: 60, preview: 240 };
const DECISION = /^([\d.]+ )?((the )?decisions?( outcome)?|决定|决策)$/i;

/** What a list shows for an entry whose own heading or text would say nothing. `current` gives those of its file that still hold. */
export function captionsOf(entry: Entry, current: () => Entry[]): Pick<MarkedEntry, "name" | "noteKind" | "preview"> {
  if (entry.speaker === "user") {
    const said = proseOf(entry.text).trim();
    const typed = typedWordsOf({ text: said });
    return typed && typed !== said ? { preview: requestLineOf({ text: said }, LONGEST.preview) } : {};
  }
  if (entry.layer !== "note") return {};
  if (entry.title === "" && (entry.document === "knowledge" || entry.document === "inbox")) {
    const [sentence = ""] = sentencesOf(openingOf(entry));
    return { name: clip(withoutFullStop(sentence.trim()), LONGEST.name), noteKind: pathFactsOf(entry.path).noteKind };
  }
  if (entry.position > 1 || !isPaperwork(entry)) return {};
  const body = current().filter((each) => each.position > entry.position && !isPaperwork(each));
  const lead = body.find((each) => DECISION.test(headingOf(each))) ?? body.at(0);
  return lead ? { preview: oneLine(openingOf(withItsList(lead)), LONGEST.preview) } : {};
}

function isPaperwork(entry: Entry): boolean {
  return /^(status|状态)$/i.test(headingOf(entry)) ? /^\S{1,20}$/.test(entry.text) : isOnlyFields(entry.text);
}

/** "We will:" says nothing without what follows. */
function withItsList({ text }: Entry): Pick<Entry, "text"> {
  return { text: text.replace(/([:：])[ \t\r]*\n\s*\n/, "$1\n") };
}

function openingOf({ text }: Pick<Entry, "text">): string {
  return firstParagraphOf(proseStatementOf({ layer: "note", text }));
}
