import { LIMITS } from "../../api/limits";
import type { Warning } from "../../platform/errors";
import { compareText, count } from "../../platform/strings";
import type { FileRecord } from "../index/manifest";
import { fileLayerOf, layerFolderOf } from "../store/path-facts";

/** This much of the index is kept for the newest records, so that nothing else can crowd them out. */
const NEWEST_SHARE = 0.1;

/** The paths that a full index holds. It depends on the files as they are now, never on what was indexed before. */
export function chooseIndexed(records: FileRecord[], isDecidedOn: (path: string) => boolean): Set<string> {
  const newestFirst = records.toSorted((one, other) => (other.latest ?? 0) - (one.latest ?? 0) || compareText(other.path, one.path));
  const layers = new Map(records.map((record) => [record.path, record.isDoc ? "docs" : fileLayerOf(record)]));
  const raw = newestFirst.filter(isRaw);
  const chosen = new Set<string>();
  let room: number = LIMITS.entries;
  const take = (record: FileRecord): void => {
    if (chosen.has(record.path) || sizeOf(record) > room) return;
    chosen.add(record.path);
    room -= sizeOf(record);
  };
  /** Stops at the first that does not fit, so that no older record stays in its place. One that could never fit stops nothing. */
  const takeNewestRaw = (most: number): void => {
    const floor = room - most;
    for (const record of raw.filter((each) => !chosen.has(each.path) && sizeOf(each) <= most)) {
      if (room - sizeOf(record) < floor) return;
      take(record);
    }
  };

  // What is forgotten or pinned is known only of indexed entries, so the archivist would bring a forgotten one back.
  newestFirst.filter(({ path, pinned, retracted }) => pinned || retracted || isDecidedOn(path)).forEach(take);
  takeNewestRaw(Math.min(room, LIMITS.entries * NEWEST_SHARE));
  for (const layer of ["note", "insights", "docs", "digest"]) newestFirst.filter(({ path }) => layers.get(path) === layer).forEach(take);
  takeNewestRaw(room);
  return chosen;
}

/** One warning for all the raw records, of which there may be thousands, and one for each other file. */
export function leftOutWarnings(records: FileRecord[]): Warning[] {
  const leftOut = records.filter((record) => record.leftOut);
  const full = `The index is at its limit of ${LIMITS.entries.toLocaleString("en")} entries`;
  const others = leftOut.flatMap((record) =>
    isRaw(record) ? [] : { path: record.path, message: `${full}, so search leaves this file out.` },
  );
  const raw = leftOut.filter(isRaw).sort((one, other) => compareText(one.path, other.path));
  if (raw.length === 0) return others;
  const path = layerFolderOf(raw[0].path) ?? raw[0].path;
  const message = `${full}, so search leaves out the oldest raw records: ${count(raw.length, "file")}. They stay on disk, and return when there is room.`;
  return [{ path, message }, ...others];
}

function sizeOf({ leftOut, ids }: FileRecord): number {
  return leftOut ?? ids.length;
}

function isRaw(record: FileRecord): boolean {
  return fileLayerOf(record) === "raw";
}
