import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Memory, Mode, ProfileList, Status, Warning } from "../../engine/core/api";
import { MemoryError } from "../../engine/core/errors";
import type { Session } from "../session";
import { meanScores, memorySummary, score, timingSummary, type Scores, type Spread } from "./figures";
import type { Suite } from "./suite";

type Summary = Scores & { questions: number };

export interface ProfileReport extends Summary {
  name: string;
  mode: Mode;
  groups: Record<string, Summary>;
  timing_summary: ReturnType<typeof timingSummary>;
  memory_summary: Record<string, Spread>;
}

export interface Report {
  profiles: ProfileReport[];
  warnings: Warning[];
}

interface Run {
  status: Status;
  checkpoints: Record<string, number>[];
  answers: { group?: string; scores: Scores }[];
}

const CHECKPOINTS = 4;
/** So that the figures depend on the profile and the model, and not on this user's settings. */
const FIXED = { folder: "memory", include: [], isolateBySession: false, "llm.provider": "none" };

export async function runBench(suites: Suite[], session: Session): Promise<Report> {
  const { profiles, warnings } = await chosenProfiles(session);
  const runs = profiles.map((): Run[] => []);
  const progress = {
    phase: "asking" as const,
    done: 0,
    total: profiles.length * suites.reduce((sum, { queries }) => sum + queries.length, 0),
  };
  for (const suite of suites) {
    // One folder for all the profiles, so that its text is embedded once.
    const folder = mkdtempSync(join(tmpdir(), "memory-bench-"));
    try {
      for (const [at, { name, path }] of profiles.entries()) {
        rmSync(join(folder, "memory"), { recursive: true, force: true });
        mkdirSync(join(folder, "memory/.meta/profiles"), { recursive: true });
        if (path) copyFileSync(join(session.workspace, path), join(folder, "memory/.meta/profiles", basename(path)));
        const memory = await session.open({ workspace: folder, flags: { ...FIXED, profile: name } });
        const checkpoints = await insert(suite, folder, memory);
        runs[at].push({ checkpoints, ...(await ask(suite, memory, () => session.progress.show({ ...progress, done: ++progress.done }))) });
        await session.close();
      }
    } finally {
      await session.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
  const troubles = runs.flat().flatMap(({ status }) => status.warnings);
  return {
    profiles: profiles.map(({ name }, at) => reportOf(name, runs[at])),
    warnings: [...new Map([...warnings, ...troubles].map((warning) => [JSON.stringify(warning), warning])).values()],
  };
}

async function chosenProfiles(session: Session): Promise<ProfileList> {
  const isAll = session.profile?.toLowerCase() === "all";
  const list = await (await session.open(isAll ? { flags: { profile: "default" } } : {})).profiles();
  await session.close();
  return isAll ? list : { profiles: list.profiles.filter(({ active }) => active), warnings: [] };
}

/** Dated files are named by their time, so the order of their names is that of time. */
async function insert({ files }: Suite, folder: string, memory: Memory): Promise<Run["checkpoints"]> {
  const paths = Object.keys(files).sort((one, other) => basename(one).localeCompare(basename(other), "en"));
  const step = Math.max(1, Math.ceil(paths.length / CHECKPOINTS));
  const checkpoints: Run["checkpoints"] = [];
  for (let from = 0; from === 0 || from < paths.length; from += step) {
    for (const path of paths.slice(from, from + step)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), files[path]);
    }
    await memory.index();
    checkpoints.push(await memory.footprint());
  }
  return checkpoints;
}

async function ask({ queries }: Suite, memory: Memory, onAsked: () => void): Promise<Omit<Run, "checkpoints">> {
  const found = [];
  for (const { query, now } of queries) {
    const { hits, mode, reason } = await memory.search({ query, now, limit: 10, assumeCurrent: true });
    if (mode === "markdown") throw new MemoryError("storage", `The profile could not be used. ${reason}`);
    found.push(hits);
  }
  // Before the contexts, whose deeper searches would count in the timings.
  const status = await memory.status();
  const answers: Run["answers"] = [];
  for (const [at, question] of queries.entries()) {
    const { tokens } = await memory.context({ query: question.query, now: question.now, assumeCurrent: true });
    answers.push({ group: question.group, scores: score(question, found[at], tokens) });
    onAsked();
  }
  return { status, answers };
}

function reportOf(name: string, runs: Run[]): ProfileReport {
  const answers = runs.flatMap((run) => run.answers);
  const summaryOf = (some: Run["answers"]): Summary => meanScores(some.map(({ scores }) => scores));
  const groups = [...new Set(answers.flatMap(({ group }) => group ?? []))].sort();
  return {
    name,
    mode: runs.every(({ status }) => status.mode === "hybrid") ? "hybrid" : "keyword",
    ...summaryOf(answers),
    groups: Object.fromEntries(groups.map((group) => [group, summaryOf(answers.filter((answer) => answer.group === group))])),
    timing_summary: timingSummary(runs.map(({ status }) => status.timings)),
    memory_summary: memorySummary(runs.map(({ checkpoints }) => checkpoints)),
  };
}
