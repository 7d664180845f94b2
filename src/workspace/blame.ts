import { randomUUID } from "node:crypto";
import { isBinary } from "../platform/decode-text";
import { parseJson } from "../platform/json";
import { askGit, objectsNamed } from "./git";

/** Past this many letters and digits, text that is found elsewhere in the file, or in another file of the commit, was moved. */
const MOVES = ["-M30", "-C80"];
/** More would not fit on Windows's command line. */
const MOST_IGNORED = 400;
const RUN = /^([\da-f]{40,64}) (\d+) (\d+) (\d+)\n([^]*?)^filename (.*)\n/gm;

/** A file as one commit has it. `file` is relative to the repository. */
export interface Version {
  commit: string;
  file: string;
}

export interface BlamedLine extends Version {
  line: number;
  /** Missing where the commit created the file. */
  previous?: Version;
}

/**
 * Where each line of a stretch comes from, the newest first. Lines are missing if git ran out of time, or a partial clone lacks a version.
 * It takes only committed versions: blaming the working file would run the repository's clean filter.
 */
export async function blame(
  root: string,
  { commit, file }: Version,
  { lines: [first, last], ignored, signal }: { lines: number[]; ignored: string[]; signal: AbortSignal },
): Promise<Map<number, BlamedLine>> {
  const plain = ["-c", "core.quotePath=false", "blame", "--incremental", "--no-textconv", "--no-ignore-revs-file"];
  const passed = ignored.slice(-MOST_IGNORED).map((hash) => `--ignore-rev=${hash}`);
  const output = await askGit(root, [...plain, "-w", ...MOVES, ...passed, `-L${first},${last}`, commit, "--", file], { signal });
  const origins = new Map<number, BlamedLine>();
  for (const [, hash, from, to, length, headers, name] of output.matchAll(RUN)) {
    const [, parent, earlierName] = /^previous (\S+) (.*)/m.exec(headers) ?? [];
    const origin = { commit: hash, file: unquoted(name), previous: parent ? { commit: parent, file: unquoted(earlierName) } : undefined };
    for (let at = 0; at < Number(length); at++) origins.set(Number(to) + at, { ...origin, line: Number(from) + at });
  }
  return origins;
}

/** Those of the commits in the text of a `.git-blame-ignore-revs` that this clone has. Git itself would stop at a bad line. */
export function ignoredCommits(root: string, listing: string): string[] {
  const names = Array.from(listing.matchAll(/^\s*([\da-f]{7,64})\s*(?:#|$)/gim), ([, hash]) => `${hash}^{commit}`);
  return names.length > 0 ? objectsNamed(root, names).flatMap((found) => found?.hash ?? []) : [];
}

/** As they are stored, through no filter. Nothing for a version that is missing, larger than `mostBytes` or not text. */
export async function readVersions(root: string, versions: (Version | undefined)[], mostBytes: number): Promise<(string | undefined)[]> {
  const names = versions.map((version) => (version ? `${version.commit}:${version.file}` : ""));
  const blobs = objectsNamed(root, names);
  const hashes = [...new Set(blobs.flatMap((blob) => (blob && blob.size <= mostBytes ? blob.hash : [])))];
  const mark = randomUUID();
  const output = await askGit(root, ["cat-file", `--batch=${mark}`], { input: hashes.map((hash) => `${hash}\n`).join("") });
  const texts = output.split(`${mark}\n`).slice(1);
  return blobs.map((blob) => texts[hashes.indexOf(blob?.hash ?? "")]?.slice(0, -1)).map((text) => (isBinary(text) ? undefined : text));
}

/** The name in the last commit of a file whose renaming is staged. */
export async function stagedFrom(root: string, file: string, signal: AbortSignal): Promise<string | undefined> {
  const output = await askGit(root, ["diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", "HEAD", "--"], { signal });
  return Array.from(output.matchAll(/R\d*\0([^\0]+)\0([^\0]+)\0/gy)).find(([, , to]) => to === file)?.[1];
}

/** For a file whose lines cannot be followed. Newest first. */
export async function latestCommitsOf(root: string, file: string, most: number, signal: AbortSignal): Promise<string[]> {
  return (await askGit(root, ["--literal-pathspecs", "rev-list", `-${most}`, "HEAD", "--", file], { signal })).match(/\w+/g) ?? [];
}

function unquoted(name: string): string {
  return name.startsWith('"') ? ((parseJson(name) as string | undefined) ?? name) : name;
}
