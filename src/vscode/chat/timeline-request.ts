import type { TimelineRequest } from "../../api/archive";
import { MemoryError } from "../../platform/errors";
import { withoutTicks } from "../../platform/markdown";
import { parseQuery } from "../search/query-filters";

/** With a letter, so that `2026/03/01` stays a date. */
export const LIKE_A_PATH = /^(?=.*\p{L}).*(?:[/\\]|\.\p{L})/u;

/** In the chat, a path may be attached as `#file:` or typed as code. */
export function withBarePaths(text: string): string {
  return withoutTicks(text).replaceAll("#file:", "");
}

/** Of the words after `/timeline`, a path names the file. The others name a time, which is the engine's to read. */
export function timelineRequest(text: string, exists: (path: string) => boolean): TimelineRequest {
  const { query, since, until, ...others } = parseQuery(text);
  if (Object.keys(others).length > 0) throw new MemoryError("usage", "A timeline takes only a period, since:, until: and a file's path.");
  const typed = withBarePaths(query).replace(/[\s?]+$/, "");
  const words = typed !== "" && exists(typed) ? [typed] : typed.split(/\s+/).filter(Boolean);
  const files = words.filter((word) => LIKE_A_PATH.test(word) || exists(word));
  if (files.length > 1) throw new MemoryError("usage", "A timeline is of one file or folder at a time.");
  return { since, until, file: files.at(0), period: words.filter((word) => word !== files[0]).join(" ") || undefined };
}
