import type { CodePlace } from "../core/anchor-api";
import type { Parts } from "../parts";
import type { NamedPath } from "./named-paths";
import { SourceFiles } from "./source-files";
import { anchorToFile, anchorToLines } from "./written-anchors";
import type { WrittenAnchor } from "./parse-anchors";

const MOST_ANCHORS = 10;

/** For the front matter of a new note: its lines, then the other files that it names and that exist. */
export function anchorsFor(
  named: NamedPath[],
  place: CodePlace | undefined,
  parts: Pick<Parts, "layout" | "settings" | "redact">,
): WrittenAnchor[] {
  const files = new SourceFiles(parts);
  const others = [...new Set(named.map(({ path }) => path))].filter(
    (path) => path !== place?.file && files.has(path) && files.isWatchable(path),
  );
  const anchors = [
    ...(place ? [anchorToLines(place, files)] : []),
    ...others.slice(0, MOST_ANCHORS).map((path) => anchorToFile(path, files)),
  ];
  return anchors.filter(({ file, symbol = "" }) => parts.redact(file) === file && parts.redact(symbol) === symbol);
}
