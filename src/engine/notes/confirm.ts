import type { Anchoring, NewPlace } from "../../api/anchors";
import { MemoryError } from "../../platform/errors";
import { UNWATCHED, type Tie } from "../anchors/inspection";
import type { WrittenAnchor } from "../anchors/parse-anchors";
import type { SourceFiles } from "../anchors/source-files";
import { anchorToFile, anchorToLines } from "../anchors/written-anchors";
import type { Redactor } from "../redaction/redactor";
import { filesListedBy } from "../store/listed-files";
import { fieldNotEditable, setField } from "./edit-note";
import type { NoteServices } from "./note-services";

/** A note that we wrote says so in its front matter, which travels in git. Anyone else's text is left alone. */
export async function confirmNote(
  id: string,
  given: NewPlace | undefined,
  { catalog, layout, anchors, redact }: Pick<NoteServices, "catalog" | "layout" | "anchors" | "redact">,
): ReturnType<Anchoring["confirm"]> {
  const { entry } = catalog.require(id);
  if (entry.layer !== "note") throw new MemoryError("usage", `Only notes go stale, and ${entry.id} is in the ${entry.layer} layer.`);
  const inspection = anchors.inspect();
  const { files, sightings } = inspection;
  const ties = await inspection.tiesOf(entry);
  const written = await inspection.anchorsOf(entry.path);
  const file = layout.fileOf(entry.path);
  layout.assertContains(file);
  const place = given && { ...given, file: layout.normalised(given.file) };
  if (place && !(inspection.isOurs(entry.path) && ties.some((tie) => tie.file === place.file)))
    throw new MemoryError("usage", `${entry.id} has no anchor in ${place.file} to move. Remember it there, with --supersedes ${entry.id}.`);

  if (inspection.isOurs(entry.path) && ties.length > 0) {
    const renewed = ties.map((tie) => {
      const old = written.find((anchor) => anchor.file === tie.path);
      return renew(tie, { old, place: tie.file === place?.file ? place : undefined }, files, redact);
    });
    const others = written.filter((anchor) => !ties.some(({ path }, at) => [path, renewed[at].file].includes(anchor.file)));
    const listed = entry.files?.map((text) => {
      const [path] = filesListedBy({ files: [text] }, layout);
      return ties.find((tie) => tie.listed && tie.path === path && tie.file !== path)?.file ?? text;
    });
    if (await setField(file, "anchors", [...renewed, ...others])) {
      if (listed?.join() !== entry.files?.join()) await setField(file, "files", listed);
      await sightings.saveIfPossible();
      return { id: entry.id, path: entry.path, ...(renewed.some(({ code, lines }) => code && !lines) && { unplaced: true }) };
    }
    if (written.length > 0) throw fieldNotEditable(entry.path);
  }
  for (const tie of ties) sightings.set("baseline", tie.subject, (tie.file && anchorToFile(tie.file, files).contents) ?? UNWATCHED);
  await sightings.save();
  return { id: entry.id, path: entry.path };
}

/** A note that outlives its file is no longer watched. One whose code is lost keeps its print, to be found by if the code returns. */
function renew(
  { path, listed, file, symbol, lines }: Tie,
  { old, place }: { old?: WrittenAnchor; place?: NewPlace },
  files: SourceFiles,
  redact: Redactor,
): WrittenAnchor {
  if (file === undefined) return { file: path };
  const known = place ?? (lines && { file, symbol, ...lines });
  const lost = !known && old?.code ? { symbol: old.symbol, code: old.code } : {};
  const anchor = known?.startLine !== undefined ? anchorToLines(known, files, redact) : { ...anchorToFile(file, files), ...lost };
  // The note's text is never changed, so an anchor of a path in it keeps that name.
  return { ...anchor, file: listed ? file : path };
}
