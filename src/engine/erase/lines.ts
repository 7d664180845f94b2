import { readFileSync, rmSync } from "node:fs";
import { decodeToEdit, encodeLike, splitAfterLineBreaks } from "../../platform/decode-text";
import { writeWhole } from "../../platform/whole-file";
import { readRecord, type RawRecord } from "../analysis/raw-record";
import { ownRecords, sealSession, type OwnRecord } from "../capture/session-state";
import { isRequest, type RecordedEvent } from "../records/event-kinds";
import { answersIn, inTimeOrder, turnsOf } from "../records/turns";
import { readFrontMatter } from "../store/front-matter";
import type { Layout } from "../store/layout";
import { pathFactsOf } from "../store/path-facts";
import type { LineSet } from "./line-set";

/** Only under the capture lock. */
export function deleteLines(layout: Layout, erased: LineSet): void {
  const own = ownRecords(layout);
  for (const path of erased.paths) deleteLinesOf(layout, path, erased, own.get(layout.fileOf(path)));
  // Front matter may have gone too, and the writer counts on its length.
  for (const record of erased.paths.flatMap((path) => own.get(layout.fileOf(path)) ?? [])) sealSession(layout, record.key);
}

/** A record's lines are blanked and not removed, so that links to the rest still hold. A file with nothing left to say goes. */
function deleteLinesOf(layout: Layout, path: string, erased: LineSet, record?: OwnRecord): void {
  const file = layout.fileOf(path);
  const isRecord = pathFactsOf(path).layer === "raw";
  const markers = isRecord ? messageHeadings(readRecord(layout, path), erased) : [];
  const isKept = (line: number): boolean => markers.includes(line) || !erased.touches({ path, startLine: line, endLine: line });
  const bytes = readFileSync(file);
  const kept = splitAfterLineBreaks(decodeToEdit(bytes)).map((line, at) =>
    isKept(at + 1) ? line : isRecord ? line.replace(/[^\r\n]+/, "") : "",
  );
  const body = kept.slice(readFrontMatter(kept.map((line) => line.trimEnd())).close + 1);
  const isEmpty = body.every((line) => line.trim() === "" || (isRecord && /^#+ /.test(line)));
  if (isEmpty && pathFactsOf(path).document !== "main") rmSync(file);
  else if (record?.uneditedText()) record.rewrite(kept.join(""));
  else writeWhole(file, encodeLike(bytes, kept.join("")));
}

/**
 * An erased request leaves its heading, or what followed would pass for the outcome of the one before. Of an erased stretch, only the first does.
 * So does the first answer before that, or a turn that is partly left would pass for one that was cut off.
 */
function messageHeadings({ events }: RawRecord, erased: LineSet): number[] {
  const answers = new Set<RecordedEvent>(turnsOf(inTimeOrder(events)).flatMap(answersIn));
  let marked: "reply" | "request" | undefined;
  return inTimeOrder(events).flatMap((event) => {
    if (!erased.touches(event.source)) marked = undefined;
    else if (isRequest(event) ? marked !== "request" : answers.has(event) && !marked) {
      marked = isRequest(event) ? "request" : "reply";
      return event.source.startLine;
    }
    return [];
  });
}
