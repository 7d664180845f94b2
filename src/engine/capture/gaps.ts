import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ENV_FILES } from "../../api/settings";
import { readJson, writeJson } from "../../platform/json-file";
import { escapeRegExp } from "../../platform/strings";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import type { Pause } from "./consent";

/** From when until when something may have changed that no record shows. */
export type Gap = [from: number, until: number];

const MOST_TIMES = 2000;
const ENV_FILE = new RegExp(`^(?:${ENV_FILES.map((glob) => glob.split("*").map(escapeRegExp).join(".*")).join("|")})$`);

/** The pauses, and the moments of what no record holds: a change to an excluded file, a hidden command, a rewound turn. */
export function gapsOf(layout: Layout, pauses: Pause[]): Gap[] {
  return [...pauses.map(([from, until]): Gap => [from, until ?? Infinity]), ...savedTimes(layout).map((time): Gap => [time, time])];
}

/** Keeps only the times: no path and no text. Only under the capture lock. */
export function noteGaps(layout: Layout, times: number[]): void {
  const known = new Set(times.length > 0 ? savedTimes(layout) : []);
  if (times.every((time) => known.has(time))) return;
  writeJson(layout.localFile(ARCHIVIST_FILES.gaps), joinGaps([...known], times));
}

export function joinGaps(saved: unknown, more: unknown): number[] {
  return [...new Set([saved, more].flatMap(timesIn))].sort((one, other) => one - other).slice(-MOST_TIMES);
}

/** When the `.env` files of a folder last changed. Nobody reports a person's edit of one. */
export function settingsChangedAt(folder: string): number[] {
  try {
    const names = readdirSync(folder).filter((name) => ENV_FILE.test(name));
    return names.map((name) => Math.floor(statSync(join(folder, name)).mtimeMs));
  } catch {
    return [];
  }
}

function savedTimes(layout: Layout): number[] {
  return timesIn(readJson(layout.localFile(ARCHIVIST_FILES.gaps)));
}

function timesIn(saved: unknown): number[] {
  return Array.isArray(saved) ? saved.filter((time) => typeof time === "number") : [];
}
