import { existsSync } from "node:fs";
import type { Settings } from "../../api/settings";
import { readJson, writeJson } from "../../platform/json-file";
import { maskingOf } from "../analysis/record-files";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";

type Place = { layout: Layout; settings: Settings };

/** Whether the archivist last ran under other rules or lists than today's. */
export function isMaskingOutdated({ layout, settings }: Place): boolean {
  return (
    existsSync(layout.localFile(ARCHIVIST_FILES.analyses)) &&
    readJson<string>(layout.localFile(ARCHIVIST_FILES.maskedBy)) !== maskingOf(settings)
  );
}

/** Only under the archivist's lock. */
export function noteMasking(place: Place): void {
  if (isMaskingOutdated(place)) writeJson(place.layout.localFile(ARCHIVIST_FILES.maskedBy), maskingOf(place.settings));
}
