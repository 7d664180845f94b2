import { posix } from "node:path";
import { unescape } from "node:querystring";
import type { Entry } from "../core/entry";
import type { Source } from "../core/recall-api";

/** The records and digests that an entry links to. A link with no lines means the whole file. */
export function citationsOf({ path, links, layer }: Entry): Source[] {
  if (layer === "raw") return [];
  return links.flatMap((link) => {
    const [, target, start, end = start] = /^([^#]*)(?:#L(\d+)(?:-L?(\d+))?)?/.exec(link) as (string | undefined)[];
    if (!target || /^\w+:/.test(target)) return [];
    const cited = posix.join(posix.dirname(path), unescape(target));
    return /(^|\/)(raw|digest)\//i.test(cited) ? [{ path: cited, startLine: Number(start ?? 1), endLine: Number(end ?? Infinity) }] : [];
  });
}

export function overlap(one: Source, other: Source): boolean {
  return one.path === other.path && one.startLine <= other.endLine && other.startLine <= one.endLine;
}
