import { posix } from "node:path";
import { unescape } from "node:querystring";
import type { Entry } from "../../api/entry";
import { codeSpansIn, FENCED_BLOCK, hasScheme } from "../../platform/markdown";
import { escapeRegExp } from "../../platform/strings";
import type { Layout } from "../store/layout";
import { filesListedBy, isAtOrUnder, pathWrittenAs } from "../store/listed-files";

/** Of any scheme, since none of them is a path. */
const ANY_URL = /\b[a-z][a-z+]{1,15}:\/\/\S+/gi;
const WORD = /[\p{L}\p{M}\p{N}_@$+~./\\-]+/gu;
const ASCII_WORD = /[\w@$+~./\\-]+/g;
const PATH_MARK = /\.[a-z]|[/\\][^/\\\s]/i;
/** All between two spaces, if it has such a mark. */
const MARKED_PART = new RegExp(String.raw`(?<!\S)\S*?(?:${PATH_MARK.source})\S*`, "gi");
const PATH_OR_GLOB = /(?<![\w/.:~@-])@?(?:\.\/)?((?:[\w.*-]+\/)*[\w.*-]*[\w*/])/g;
const LOOKS_LIKE_A_PATH = /\/(?:.*[.*].*)?$|^\*\.|\.(?:md|json|ya?ml|toml|lock|txt|env)$/;
const MOST_PATHS = 100;

export interface NamedPath {
  path: string;
  /** It is in the note's `files`, and so concerns the whole note. */
  listed: boolean;
}

/** Everything in an entry that could be a workspace path. Only the disk can tell which are. Code blocks are quotations, and name nothing. */
export function namedPaths(entry: Pick<Entry, "path" | "title" | "text" | "links" | "files">, layout: Layout): NamedPath[] {
  const prose = `${entry.title}\n${entry.text.replace(FENCED_BLOCK, "")}`.replace(ANY_URL, " ");
  const words = (prose.match(MARKED_PART) ?? [])
    .flatMap(wordsOf)
    .filter((word) => PATH_MARK.test(word))
    .map((word) => word.replace(/\\_/g, "_").replace(/^_(.*)_\.?$|[.-]+$/, "$1"));
  const links = entry.links
    .filter((link) => !hasScheme(link))
    .map(unescape)
    .flatMap((link) => (link.startsWith("/") ? [link, link.slice(1)] : [posix.join(posix.dirname(entry.path), link), link]));
  const listed = filesListedBy(entry, layout);
  const named = new Map<string, NamedPath>();
  for (const text of new Set([...listed, ...links, ...codeSpansIn(prose), ...words])) {
    const path = codePathOf(text, layout);
    if (path !== undefined && !named.has(path)) named.set(path, { path, listed: listed.includes(text) });
    if (named.size === MOST_PATHS) break;
  }
  return [...named.values()];
}

/** The files, folders and globs that a rule is about. It may name one that is not on the disk, so its look or the `known` paths decide. */
export function pathsMeantBy(rule: string, known: string[]): string[] {
  return Array.from(rule.matchAll(PATH_OR_GLOB), ([, path]) => path).flatMap((path) => {
    const ending = /[./]/.test(path) ? known.filter((each) => `/${each}`.endsWith(`/${path}`)) : [];
    if (ending.length === 1) return ending;
    const isFolder = path.includes("/") && known.some((each) => each.startsWith(`${path}/`));
    return !path.includes("..") && (isFolder || LOOKS_LIKE_A_PATH.test(path)) ? path : [];
  });
}

/** Whether a text spells out this file or folder, in code or prose. `data.ts` does not spell out `a.ts`. */
export function spellsOut(text: string, path: string): boolean {
  // A pair of underscores is emphasis.
  return text.includes(path) && new RegExp(String.raw`(?<![\w.-])(_{0,2})${escapeRegExp(path)}\1(?![\w-])`).test(text);
}

/** Chinese and Japanese put no space around a path, so runs of ASCII are tried too. */
function wordsOf(part: string): string[] {
  const inAscii = part.match(ASCII_WORD) ?? [];
  return /[^!-~]/.test(part) ? [...(part.match(WORD) ?? []), ...inAscii] : inAscii;
}

function codePathOf(text: string, layout: Layout): string | undefined {
  if (text.length > 300 || /\p{Cc}/u.test(text)) return undefined;
  const path = pathWrittenAs(text, layout);
  // Links between notes are not about code.
  return !path || path === "." || isAtOrUnder(layout.folder, path) ? undefined : path;
}
