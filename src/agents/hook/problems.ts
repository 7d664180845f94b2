import { rmSync } from "node:fs";
import { join } from "node:path";
import { contentHash } from "../../platform/hashes";
import { readJson, writeJson } from "../../platform/json-file";
import { DAY_MS } from "../../platform/local-time";
import { hookLogFile, hookTroubleDir } from "../../platform/user-paths";
import { hasBrokenWorktreeLink } from "../../workspace/worktree";
import type { AgentHost } from "../hosts/host";

export interface HookProblem {
  kind: "unagreed" | "worktree" | "launcher" | "failed" | "slow" | "outdated";
  /** The host's name for the event that met it. */
  event?: string;
  cause?: string;
}

interface LoggedProblem extends HookProblem {
  /** When it last happened. */
  at: number;
  told?: boolean;
  /** A later hook has worked. */
  over?: boolean;
}

/** What has gone wrong for one agent's hooks in one workspace, and whether the person has been told. It never throws. */
export class ProblemLog {
  private readonly file: string;
  private readonly saved: string;
  private noted: LoggedProblem[];

  constructor(workspace: string, host: AgentHost) {
    this.file = join(hookTroubleDir(), `${contentHash(workspace)}-${host.name}.json`);
    const read = readJson<LoggedProblem[]>(this.file);
    const noted = Array.isArray(read) ? read : [];
    this.saved = JSON.stringify(noted);
    // A problem that is over is kept for a day, so that one which comes and goes is not told each time.
    this.noted = noted.filter(
      (each) => isAboutAgreement(each) || each?.kind === "outdated" || Date.now() - each?.at < (each?.over && each.told ? 1 : 7) * DAY_MS,
    );
  }

  get current(): HookProblem[] {
    return this.noted.filter(({ over, kind }) => !over && kind !== "outdated");
  }

  /** The hooks file says whether it is. This only remembers that the person was told. */
  noteOutdated(isOutdated: boolean): void {
    const known = this.noted.find(({ kind }) => kind === "outdated");
    this.noted = this.noted.filter((each) => each !== known);
    if (isOutdated) this.noted.push(known ?? { kind: "outdated", at: Date.now() });
  }

  note(problem: HookProblem): void {
    const known = this.noted.find(({ kind }) => kind === problem.kind);
    if (isAboutAgreement(known)) return;
    // A cause may name a file that differs each time, so it is news only after a recovery.
    const told = known?.told && (!known.over || known.cause === problem.cause);
    this.noted = [...this.noted.filter((each) => each !== known), { ...problem, at: Date.now(), told }];
  }

  /** A quick prompt says nothing about a slow start, but anything that is recorded shows that recording works. */
  noteSuccess(event: string, hasRecorded: boolean): void {
    this.noted = this.noted.filter((each) => !isAboutAgreement(each));
    for (const each of this.noted)
      each.over ||= each.event === event || (hasRecorded && (each.kind === "failed" || each.event === undefined));
  }

  takeUntold(): HookProblem[] {
    const untold = this.noted.filter(({ told }) => !told);
    for (const each of untold) each.told = true;
    return untold;
  }

  /** Says whether the log on disk is now up to date. */
  save(): boolean {
    try {
      if (JSON.stringify(this.noted) === this.saved) return true;
      if (this.noted.length > 0) writeJson(this.file, this.noted);
      else rmSync(this.file, { force: true });
      return true;
    } catch {
      return false;
    }
  }
}

/** Why no agreement was found. A worktree's is its main checkout's, which it finds through git's link. */
export function whyUnagreed(workspace: string): HookProblem {
  return { kind: hasBrokenWorktreeLink(workspace) ? "worktree" : "unagreed" };
}

/** These last until an agreement is found. */
export function isAboutAgreement(problem?: HookProblem): boolean {
  return problem?.kind === "unagreed" || problem?.kind === "worktree";
}

/** What is wrong, then the remedy. */
export function problemText({ name, title }: AgentHost, { kind, cause }: HookProblem): string {
  const why = cause ? ` (${cause.replace(/\.$/, "")})` : "";
  const catchUp = ` \`memory import ${name}\` can add what is missing from its transcripts.`;
  return {
    unagreed: `${title} is not recorded here, because you have not agreed to recording in this clone. Run \`memory init\`, or Memory: Start Recording in the editor.`,
    worktree: `${title} is not recorded here, because git's link between this worktree and its main checkout is broken. Run \`git worktree repair\` in the main checkout, followed by this worktree's path if that has moved.`,
    launcher: `${title} is not recorded here, because the launcher that its hooks start is missing or broken. Run \`memory setup ${name}\`, or Memory: Connect an Agent in the editor.`,
    failed: `A hook of ${title} failed${why}, so some of its work may not be recorded. Put right the cause, which ${hookLogFile()} gives, and recording goes on.${catchUp}`,
    outdated: `${title} was connected by an earlier version. Run \`memory setup ${name}\` again, or Memory: Connect an Agent in the editor, and memory will also reach it at commands and files, and in subagents.`,
    slow: `A hook of ${title} timed out, so it may have missed a context, a fix or a step of the record. Run \`memory index\`, which makes the memory quick to open.${catchUp}`,
  }[kind];
}
