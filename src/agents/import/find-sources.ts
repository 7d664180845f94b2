import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { causeOf, MemoryError, type Warning } from "../../platform/errors";
import { inAllCheckouts, inMainCheckout } from "../../workspace/worktree";
import { fieldsOf } from "../fields";
import { OWN_RUN_FOLDER } from "../headless/own-run";
import { HOSTS } from "../hosts/all";
import { transcriptFilesIn, type ReadableHost, type Transcript, type TranscriptFormat, type TranscriptSearch } from "../hosts/transcript";
import { relativeTo } from "../tool-calls/tool-call";
import { TranscriptFile } from "../transcript-file";
import type { ImportRequest } from "./imported";
import { IMPORT_SOURCES } from "./sources";
import { withOwners } from "./whose";

type SourceQuery = Omit<ImportRequest, "host"> & { host: ReadableHost; workspace: string; signal?: AbortSignal };

/** A transcript may open with many lines that name no folder. */
const HEAD_LINES = 500;

/** What there is to import, oldest first. Finding nothing is an error that says where it looked. */
export async function findSources(query: SourceQuery): Promise<{ sources: Transcript[]; warnings: Warning[] }> {
  const { host, workspace, paths: named = [], storage, signal } = query;
  const format = host.transcripts;
  const checkouts = checkoutsOf(workspace);
  const isOurs = (folder: string): boolean => Boolean(checkoutHolding(folder, checkouts));
  const rootOf = (folder: string): string | undefined => checkoutHolding(folder, checkouts);
  const search: TranscriptSearch = { workspace, storage, checkouts, isOurs, rootOf, signal, examine, parseJsonc: parse };
  const warnings: Warning[] = [];

  async function examine(paths: string[], folder?: string): Promise<Transcript[]> {
    const found: Transcript[] = [];
    for (const each of paths) {
      try {
        const stats = statSync(each);
        if (!stats.isFile()) throw new Error("it is not a file");
        const file = new TranscriptFile(each, signal);
        const { kind = "transcript", cwd: keptFor } = (await format.identify?.(file, search)) ?? {};
        const beginning = kind === "transcript" ? await beginningOf(format, file) : {};
        if (!beginning) throw new Error(await whatItIs(host, file, search));
        const cwd = beginning.cwd ?? folder ?? keptFor;
        if (cwd && basename(cwd).startsWith(OWN_RUN_FOLDER)) continue;
        const own = cwd && checkoutHolding(cwd, checkouts);
        found.push({ path: each, kind, root: own ?? cwd, isOurs: Boolean(own), size: stats.size, modified: stats.mtimeMs });
      } catch (error) {
        signal?.throwIfAborted();
        warnings.push({ path: each, message: `It was passed over: ${causeOf(error)}.` });
      }
    }
    return found;
  }

  async function findAll(): Promise<Transcript[]> {
    if (named.length > 0)
      return examine(named.flatMap((path) => (statSync(path).isDirectory() ? transcriptFilesIn(path, format.pattern) : path)));
    if (format.find) return format.find(search);
    return (await examine(format.folders().flatMap((folder) => transcriptFilesIn(folder, format.pattern)))).filter((each) => each.isOurs);
  }

  const missing = named.find((path) => !existsSync(path));
  if (missing) throw new MemoryError("not_found", `${missing} does not exist.`);
  const found = await findAll();
  if (found.length === 0) throw new MemoryError("not_found", nothingFound(query, warnings));
  const distinct = format.withoutRepeats?.(found) ?? found;
  const sources = format.isCopy && !query.mine ? await withOwners(distinct, signal) : distinct;
  return { sources: sources.sort((one, other) => one.modified - other.modified), warnings };
}

/** Where a session began, or nothing if the file is no transcript of this host's. */
async function beginningOf(format: TranscriptFormat, file: TranscriptFile): Promise<{ cwd?: string } | undefined> {
  const read = format.lineReader();
  let [count, isKnown] = [0, false];
  for await (const text of file.lines()) {
    const parsed = read(fieldsOf(text));
    if (parsed?.cwd) return { cwd: parsed.cwd };
    isKnown ||= parsed !== undefined;
    if (++count >= HEAD_LINES) break;
  }
  return isKnown || count === 0 ? {} : undefined;
}

async function whatItIs(host: ReadableHost, file: TranscriptFile, search: TranscriptSearch): Promise<string> {
  for (const { name, title, transcripts } of IMPORT_SOURCES) {
    if (await (transcripts.isCopy ? transcripts.identify?.(file, search) : beginningOf(transcripts, file)))
      return `it is ${title}'s, so import it as ${name}`;
  }
  return `it is not a ${host.title} transcript`;
}

function nothingFound({ host, workspace, paths = [], storage }: SourceQuery, warnings: Warning[]): string {
  const detail = warnings.map(({ path, message }) => ` ${path}: ${message}`).join("");
  const path = paths.join(", ");
  if (path) return warnings[0]?.path === path ? detail.trim() : `There is no ${host.title} transcript in ${path}.${detail}`;
  return `No ${host.title} session was found for ${workspace}. Looked in ${host.transcripts.folders(storage).join(", ")}.${detail}`;
}

/** The workspace, and the same folder in each other checkout that shares its memory. */
function checkoutsOf(workspace: string): string[] {
  const real = realpathSync.native(workspace);
  return [...new Set([real, workspace, ...inAllCheckouts(inMainCheckout(real))])];
}

/** The nearest checkout that holds this folder, as the folder spells it. */
function checkoutHolding(folder: string, checkouts: string[]): string | undefined {
  const holds = (inner: string): string | undefined =>
    checkouts.filter((each) => relativeTo(each, inner) !== undefined).sort((one, other) => other.length - one.length)[0];
  const direct = holds(folder);
  const worktree = HOSTS.map(({ ownWorktrees }) => ownWorktrees?.exec(folder)?.[0]).find(Boolean);
  if (direct) return worktree && holds(worktree) === direct ? worktree : direct;
  const real = existsSync(folder) ? realpathSync.native(folder) : folder;
  const linked = holds(real);
  return linked && resolve(folder, relative(real, linked));
}
