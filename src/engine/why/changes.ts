import { dirname, join } from "node:path";
import { LIMITS } from "../../api/limits";
import { relativePath } from "../../platform/paths";
import { ignoredCommits, latestCommitsOf, stagedFrom, readVersions, type Version } from "../../workspace/blame";
import { commitsNamed } from "../../workspace/commits";
import { objectsNamed } from "../../workspace/git";
import { repositoryRoot } from "../../workspace/worktree";
import { sourceBytesOf, sourceTextOf } from "../anchors/source-files";
import { isLink, realPlace, type Layout } from "../store/layout";
import { CodeLines } from "./code-lines";
import { MOST_COMMITS, LineHistory, type LineChange } from "./trace";

const IGNORED_FILE = ".git-blame-ignore-revs";
const MOST_MS = 8000;
/** For what git is asked when that time has brought nothing. */
const LAST_TRY_MS = 2000;

export interface WantedLines {
  /** Relative to the workspace: its name now, then any earlier ones that memory knows. */
  names: string[];
  /** Missing for a file that is too large or not text. */
  code?: CodeLines;
  lines: number[];
  isWholeFile: boolean;
}

export interface Changes {
  /** Newest first, with files relative to the workspace. */
  changes: LineChange[];
  isInGit: boolean;
  more: boolean;
  remarks: string[];
}

/** What git says of the lines. Outside a repository, all of them are one change that is not committed. */
export async function changesOf({ names, code, lines, isWholeFile }: WantedLines, layout: Layout): Promise<Changes> {
  const real = realPlace(layout.fileOf(names[0])) ?? layout.fileOf(names[0]);
  const found = repositoryRoot(dirname(real));
  const [root, isInGit] = [found ?? layout.workspace, found !== undefined && objectsNamed(found, ["HEAD"])[0] !== undefined];
  const [file, ...earlier] = [real, ...names.slice(1).map((name) => layout.fileOf(name))].map((each) => relativePath(root, each));

  const signal = AbortSignal.timeout(MOST_MS);
  const inHead = async (files: string[]): Promise<(Version & { text: string }) | undefined> => {
    const versions = files.map((each) => ({ commit: "HEAD", file: each }));
    const texts = await readVersions(root, versions, LIMITS.sourceBytes);
    return texts.flatMap((text, at) => (text === undefined ? [] : { ...versions[at], text }))[0];
  };
  const head =
    isInGit && code
      ? ((await inHead([file])) ?? (await inHead([(await stagedFrom(root, file, signal)) ?? [], earlier].flat())))
      : undefined;
  const trace = new LineHistory(root, head ? ignoredCommits(root, smallText(join(root, IGNORED_FILE))) : [], signal);
  if (code) await trace.follow(file, code, lines, head);

  const isLost = isInGit && isWholeFile && (!code || trace.isUnanswered) && trace.changes.every(({ commit }) => !commit);
  const latest = await commitsNamed(root, isLost ? await latestCommitsOf(root, file, MOST_COMMITS, AbortSignal.timeout(LAST_TRY_MS)) : []);
  const none = new CodeLines();
  const changes = [
    ...trace.changes,
    ...latest.map((commit) => ({ commit, file, before: none, after: none, wrote: new Set<string>(), standing: [] })),
  ];
  const remarks = [
    !isInGit && (found ? "Git can read no commit here." : "This is not in a git repository, so only records and notes were read."),
    !code && "This file is too large or not text, so its lines were not followed.",
    trace.isUnanswered && "Git could not follow some of the lines: it took too long, or this clone lacks old versions of the file.",
    latest.length > 0 && "These are the file's latest commits.",
    trace.isCutShort && "Some of this is older than this shallow clone's history, which `git fetch --unshallow` completes.",
  ];
  return {
    changes: changes.map((change) => ({ ...change, file: layout.pathOf(join(root, change.file)) })),
    isInGit,
    more: trace.more || latest.length === MOST_COMMITS,
    remarks: remarks.flatMap((remark) => remark || []),
  };
}

function smallText(file: string): string {
  return isLink(file) ? "" : (sourceTextOf(sourceBytesOf(file)) ?? "");
}
