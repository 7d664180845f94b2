import { INSIGHT_KINDS } from "../../api/insights";
import type { Settings } from "../../api/settings";
import { contentHash } from "../../platform/hashes";
import { isNoteFile, isToolLog, isYaml } from "../../workspace/memory-folder";
import { maskingRulesOf } from "../redaction/redactor";
import type { Layout } from "../store/layout";
import { layerOf } from "../store/path-facts";
import { scan, type NoteFile } from "../store/scan";
import { withoutFolders, type NoteSource } from "../store/sources";

/** Raise this when `analyse` or fix-finding would say something else of the same record. */
const ANALYSIS_VERSION = 15;

export function scanRecords(layout: Layout, sources: NoteSource[]): Map<string, NoteFile> {
  // There is a digest for each record, so passing over those halves the walk.
  const narrowed = withoutFolders(sources, [layout.pathOf(layout.localDir("digest"))]);
  // A folder named `raw` above the memory folder makes no record of a note.
  return scan(layout, narrowed, (path) => isRecordFile(path) && layerOf(`${layout.foldersOf(path).join("/")}/`) === "raw").files;
}

export function isRecordFile(path: string): boolean {
  return ((isNoteFile(path) && !isYaml(path)) || isToolLog(path)) && layerOf(path) === "raw";
}

/** Changes when the same text would be masked in another way. */
export function maskingOf(settings: Settings): string {
  return contentHash(JSON.stringify(maskingRulesOf(settings)));
}

/** All that decides what is made of a record, besides its text. */
export function readingOf(settings: Settings): unknown[] {
  return [ANALYSIS_VERSION, INSIGHT_KINDS, ...maskingRulesOf(settings)];
}
