import type { Entry } from "../../api/entry";
import { splitPlace } from "../../api/place";
import type { Layout } from "./layout";
import { globBaseOf, isGlob } from "./sources";

/** Other than by line numbers: a fragment, a test's name, or a position as `tsc` writes it. */
const PART_OF_A_FILE = /(#[^/]+|::[\w:]+|\(\d+(,\d+)?\))$/;
const NEEDS_RESOLVING = /(^|\/)\.{0,2}(\/|$)|^[a-z]:/i;
const OUTSIDE = /^(\.\.(\/|$)|[a-z]:\/)/i;

/** The workspace path that a note spells this way, or nothing if it is outside. The workspace itself is ".". */
export function pathWrittenAs(text: string, layout: Layout): string | undefined {
  const written = splitPlace(text.trim()).file.replace(PART_OF_A_FILE, "").replaceAll("\\", "/");
  // Most are plain relative paths, and resolving each would take seconds in a large memory.
  const path = NEEDS_RESOLVING.test(written) ? layout.normalised(written) : written;
  return OUTSIDE.test(path) ? undefined : path || ".";
}

/** The files, folders and globs of a note's `files`, as workspace paths. As in `.gitignore`, `/src` may count from the workspace. */
export function filesListedBy({ files = [] }: Pick<Entry, "files">, layout: Layout): string[] {
  return files.flatMap((text) => pathWrittenAs(text, layout) ?? pathWrittenAs(text.replace(/^\//, ""), layout) ?? []);
}

/** A note that matters everywhere is about no file in particular. */
export function meansEverywhere(listed: string): boolean {
  return /^(\.|[*/]+)$/.test(listed);
}

export function isAtOrUnder(place: string, path: string): boolean {
  return `${path}/`.startsWith(`${place}/`);
}

/** Whether a note that lists these is about any of the paths. */
export async function coversAny(listed: string[], paths: string[]): Promise<boolean> {
  for (const pattern of listed) {
    if (meansEverywhere(pattern) || pattern.startsWith("!")) continue;
    if (paths.some((path) => isAtOrUnder(pattern, path))) return true;
    const near = isGlob(pattern) ? paths.filter((path) => path.startsWith(globBaseOf(pattern))) : [];
    if (near.length === 0) continue;
    const { globMatcherOf } = await import("./globs");
    // As in `.gitignore`, `*.sql` means at any depth.
    if (near.some(globMatcherOf(pattern.includes("/") ? pattern : `**/${pattern}`, () => {}))) return true;
  }
  return false;
}
