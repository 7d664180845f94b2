import { commitId } from "../../api/commits";
import type { Settings } from "../../api/settings";
import { readJson } from "../../platform/json-file";
import { oneLine } from "../../platform/strings";
import { filesOfCommits, type Commit } from "../../workspace/commits";
import { GitFailure } from "../../workspace/git";
import { maskerOf } from "../capture/withheld/withheld-text";
import { signsOfReasoning } from "../commits/explains";
import { splitMessage } from "../commits/message";
import { bodyOfCommit, entryOf, maskedPaths, readCommits } from "../commits/read-commits";
import type { Storage } from "../index/storage";
import type { Redactor } from "../redaction/redactor";
import { statusOfCommit, type CommitMark } from "../status/commit-status";
import type { EntryStatus } from "../status/entry-status";
import type { Layout } from "../store/layout";
import { explainedStamp, readExplained, type Explained, type Explanation } from "./explained";
import { PREPARED_FILES, recipeOf } from "./prepared";

export interface ExplainServices {
  layout: Layout;
  settings: Settings;
  storage: Storage;
  entryStatus: EntryStatus;
  redact: Redactor;
}

/** What is kept from one run to the next, so that only a new commit is diffed. */
interface Changed {
  recipe: string;
  /** By id. */
  files: Record<string, string[] | undefined>;
}

/** Of the newest `commits`, the newest `explaining` may be given. A hook may be waiting, so in haste fewer new ones are diffed. */
const MOST = { commits: 3000, explaining: 500, inHaste: 300, files: 50, characters: 1200 };
/** Nothing asks for a commit at a file, so it takes more signs. It must be about that file, and not buried under later changes. */
const AT_A_FILE = { signs: 2, files: 5, laterCommits: 10 };
const RETRY_MS = 60_000;

/** Finds the commits that say why and still stand, and saves them for the hooks. The notes must be current. */
export async function prepareCommits(services: ExplainServices, { all }: { all: boolean }): Promise<Explained> {
  const stamp = explainedStamp(services);
  const saved = readExplained(services, stamp);
  const marks = services.entryStatus.commitMarks();
  const doubtedIds = JSON.stringify(marks.map(({ on, disputedBy }) => [on.id, disputedBy]));
  if (saved?.doubtedIds === doubtedIds && !(all && saved.isPartial)) return saved;
  const found = await findExplained(services, marks, all).catch((error: unknown) => {
    if (!(error instanceof GitFailure)) throw error;
    return saved ?? { isPartial: true, commits: [], retryAt: Date.now() + RETRY_MS };
  });
  const explained = { ...found, stamp, doubtedIds };
  save(services.storage, PREPARED_FILES.explained, explained);
  return explained;
}

async function findExplained(services: ExplainServices, marks: CommitMark[], all: boolean): Promise<Omit<Explained, "stamp">> {
  const { layout, settings, redact } = services;
  const mask = maskerOf(layout, redact);
  const history = await readCommits(layout.workspace, Math.min(MOST.commits, settings["git.maxCommits"]));
  const explaining = new Map(
    history.telling
      .filter(({ hash }) => !history.reverted.has(hash))
      .map((commit): [Commit, number] => [commit, signsOfReasoning(splitMessage(commit.message.slice(0, MOST.characters * 4)))])
      .filter(([, signs]) => signs > 0)
      .slice(0, MOST.explaining),
  );
  const needed = history.all.slice(0, history.all.findLastIndex((commit) => explaining.has(commit)) + 1);
  const changed = await filesChangedBy(needed, all ? Infinity : MOST.inHaste, { ...services, mask });
  const [commits, later, taken] = [[] as Explanation[], new Map<string, number>(), new Set<string>()];
  for (const [commit, files] of changed) {
    const signs = explaining.get(commit);
    const entry = signs && entryOf(commit, files, mask);
    const { isForgotten, supersededBy, disputedBy } = entry ? statusOfCommit(entry, marks) : {};
    if (entry && !isForgotten && !supersededBy) {
      const isFocused = signs >= AT_A_FILE.signs && files.length <= AT_A_FILE.files;
      // The newest alone, since it may overturn the others.
      const givenAt = isFocused ? files.filter((file) => !taken.has(file) && (later.get(file) ?? 0) <= AT_A_FILE.laterCommits) : [];
      for (const file of givenAt) taken.add(file);
      const text = bodyOfCommit(entry) ? `${entry.title}\n${oneLine(entry.text, MOST.characters)}` : entry.text;
      const disputed = disputedBy ? true : undefined;
      commits.push({ id: entry.id, time: entry.timestamp, text, files: files.slice(0, AT_A_FILE.files), givenAt, disputed });
    }
    for (const file of files) later.set(file, (later.get(file) ?? 0) + 1);
  }
  return { isPartial: changed.size < needed.length, commits };
}

/** Newest first and masked, up to the first commit that there was no time for. */
async function filesChangedBy(
  commits: Commit[],
  most: number,
  services: ExplainServices & { mask: (text: string) => string },
): Promise<Map<Commit, string[]>> {
  const { layout, settings, storage, mask } = services;
  const [recipe, saved] = [recipeOf(layout, settings), storage.read([PREPARED_FILES.changed], readJson<Changed>)];
  const known = saved?.recipe === recipe ? saved.files : {};
  const missing = commits.filter(({ hash }) => !known[commitId(hash)]);
  for (const [hash, files] of await filesOfCommits(layout.workspace, missing.slice(0, most)))
    known[commitId(hash)] = maskedPaths(files.slice(0, MOST.files), mask);
  const files = Object.fromEntries(commits.map(({ hash }) => [commitId(hash), known[commitId(hash)]]));
  if (missing.length > 0) save(storage, PREPARED_FILES.changed, { recipe, files } satisfies Changed);
  const read = missing.length > most ? commits.slice(0, commits.indexOf(missing[most])) : commits;
  return new Map(read.map((commit) => [commit, files[commitId(commit.hash)] ?? []]));
}

function save(storage: Storage, name: string, value: unknown): void {
  storage.attempt(name, () => storage.write([name], JSON.stringify(value)));
}
