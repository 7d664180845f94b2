import { isFileLine } from "../../platform/diff-format";
import { readRecord } from "../analysis/raw-record";
import { WithheldText } from "../capture/withheld/withheld-text";
import { textsOf, type RecordedEvent } from "../records/event-kinds";
import type { Layout } from "../store/layout";
import { fileLinesOf } from "../store/memory-files";
import { pathFactsOf } from "../store/path-facts";
import { escapedForms, linesOfPhrase } from "../text/escaped-match";
import type { LineSet } from "./line-set";

/** A shorter line of a text with several, such as `end`, is no secret by itself. */
const SHORTEST_PART = 8;

/** Sees to it that a matched text is not recorded again. Only under the capture lock. */
export function keepOutText(layout: Layout, text: string): void {
  const withheld = new WithheldText(layout);
  const lines = linesOfPhrase(text);
  // A line may come again without the others, as in a diff that changes it alone.
  const parts = lines.map((line) => line.trim()).filter((line) => line.length >= SHORTEST_PART);
  for (const phrase of [lines.join("\n"), ...parts].flatMap(escapedForms)) withheld.addPhrase(phrase);
  withheld.save();
}

/** The same for lines that are about to be erased, where nobody has said which part is the secret. Only under the capture lock. */
export function keepOutLines(layout: Layout, erased: LineSet): void {
  const withheld = new WithheldText(layout);
  for (const path of erased.paths) {
    const lines = fileLinesOf(layout, path);
    const { events = [], passages = [] } = pathFactsOf(path).layer === "raw" ? readRecord(layout, path) : {};
    for (const event of events.filter(({ source }) => erased.touches(source))) keepOutEvent(event, withheld);
    for (const { text } of passages.filter(({ source }) => erased.touches(source))) keepOutWords(text, withheld);
    if (pathFactsOf(path).layer !== "raw")
      keepOutWords(lines.filter((_, at) => erased.touches({ path, startLine: at + 1, endLine: at + 1 })).join("\n"), withheld);
  }
  withheld.save();
}

/** A transcript may hold more of that time than was recorded. Only under the capture lock. */
export function keepOutPeriod(layout: Layout, since: number, now: Date): void {
  const withheld = new WithheldText(layout);
  withheld.addPeriod(since, now.getTime());
  withheld.save();
}

function keepOutEvent(event: RecordedEvent, withheld: WithheldText): void {
  for (const [, text] of textsOf(event)) keepOutWords(text, withheld);
  if (event.type !== "file") return;
  withheld.addFile(event.path);
  for (const line of event.diff.split("\n").filter(isFileLine)) {
    withheld.addLine(line.slice(1));
    withheld.addWordsOf(line.slice(1));
  }
}

/** A command may have printed a file's lines, or written one that it has in quotes. */
function keepOutWords(text: string, withheld: WithheldText): void {
  withheld.addWordsOf(text);
  const quoted = Array.from(text.matchAll(/(["'`])(.+?)\1/g), ([, , inside]) => inside);
  for (const line of [...text.split("\n"), ...quoted]) withheld.addPossibleLine(line);
}
